# SPDX-License-Identifier: GPL-3.0-or-later
# A program that sets %gs is stopped before a count can change its memory, and is told the remedy.

SETTER=$DATA/threads/sets_gs.c
HOST=$DATA/threads/sets_gs_host.c

require_way() { # WAY
    [[ $(uname -m) == x86_64 ]] || skip 'there is no %gs'
    gcc -mfsgsbase "-DBY_$1" "$HOST" "$SETTER" -o plain
    ./plain || skip 'this machine has no wrgsbase'
}

assert_stopped() { # STATUS
    rm -f ./*.gcda
    assert_status "$1" ./app
    assert_matches stderr '^arctally: .*%gs.*--addressing=tls'
    assert_calls 1000 hot
}

in_the_program() { # WAY FLAG...
    require_way "$1"
    local flags=(--coverage -mfsgsbase "-DBY_$1" "${@:2}" "$HOST" "$SETTER" -o app)
    arctally gcc "${flags[@]}"
    assert_stopped 1
    arctally --addressing=tls gcc "${flags[@]}"
    rm ./*.gcda
    ./app
    assert_calls 2000 hot
}

in_a_library() { # WAY STATUS PIE-FLAG LIBRARY-COMPILER...
    require_way "$1"
    "${@:4}" -O2 -mfsgsbase "-DBY_$1" -fPIC -shared "$SETTER" -o libset.so
    arctally gcc --coverage "$3" "$HOST" ./libset.so -o app
    assert_stopped "$2"
}

for way in SYSCALL ARCH_PRCTL RAW_CALL INTRINSIC INSTRUCTION; do
    define_test "${way,,}" in_the_program $way -no-pie
done
define_test static in_the_program SYSCALL -static
define_test raw_call_optimised in_the_program RAW_CALL -O2
define_test plain_library in_a_library SYSCALL 1 -no-pie gcc
define_test instrumented_library in_a_library INSTRUCTION 1 -no-pie arctally gcc --coverage
# Nothing sees this instruction, but the first count after it faults.
define_test unseen_instruction in_a_library INSTRUCTION 139 -pie gcc
