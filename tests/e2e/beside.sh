# SPDX-License-Identifier: GPL-3.0-or-later
# The runtime beside others that care how a process ends: gfortran, sanitizers, debuggers, pid 1.

# shellcheck source=tests/e2e/life.bash
source "$ROOT/tests/e2e/life.bash"

# A report has addresses and thread ids; the kind of fault and the ending must agree.
gist() {
    sed -E -n 's/.*(SUMMARY: \w+ ?: [a-zA-Z -]+|runtime error).*/\1/p
        /^(exit|signal|default|child|arctally|STOP|ERROR STOP|Program )/p'
}

compare_gist() { # NAME CALLS [MODE...]
    local mode
    observe ./plain "$1" | gist >"$1.plain"
    for mode in "${@:3}"; do
        observe_in "$mode" ./app "$1" >"$1.log"
        gist <"$1.log" >"$1.$mode"
        assert_same "$1.plain" "$1.$mode"
        assert_eq "$2" "$(calls_of hot app.gcda)" "calls of hot in scenario $1, $mode mode"
    done
}

test_gfortran() {
    local ending
    compiler=(gfortran -ffpe-trap=zero -fno-inline)
    plain -c "$BUILD/include/arctally.f90"
    plain "$LIFE/fortran.f90" arctally.o -o plain
    instrumented -c "$LIFE/fortran.f90" -o app.o
    instrumented app.o arctally.o -o app
    for ending in return stop error_stop abort null_pointer division overflow; do
        compare_gist "$ending" 1000 direct spool
    done
    compare_gist requests 1010 direct spool
    assert_profile_compiles "$LIFE/fortran.f90"

    # Its backtrace must lead through the signal's frame, with no frame of ours.
    assert_eq "$(observe ./plain null_pointer | grep -c '^#')" \
        "$(observe ./app null_pointer | grep -c '^#')" "frames in the backtrace"
}

beside_sanitizer() { # SANITIZERS EXPECTED-REPORT [FLAG...]
    local name calls
    compiler=(gcc "-fsanitize=$1" -fno-sanitize-recover=all "${@:3}")
    runner=(setarch -R env {A,T,UB}SAN_OPTIONS=symbolize=0:atexit_sleep_ms=0)
    plain "$LIFE/sanitized.c" -o plain
    instrumented -c "$LIFE/sanitized.c" -o app.o
    instrumented app.o -o app
    while read -r name calls; do
        compare_gist "$name" "$calls" direct spool
    done < <("${runner[@]}" ./plain)
    cat ./*.plain >reports
    assert_contains reports "$2"
}

define_test address_sanitizer beside_sanitizer address heap-buffer-overflow
define_test thread_sanitizer beside_sanitizer thread 'data race'
define_test undefined_sanitizer beside_sanitizer undefined 'runtime error'
define_test two_sanitizers beside_sanitizer address,undefined 'runtime error'
define_test static_address_sanitizer beside_sanitizer address heap-buffer-overflow -static-libasan
define_test static_thread_sanitizer beside_sanitizer thread 'data race' -static-libtsan

test_threads_of_libc_with_tls_addressing() {
    launcher=(arctally --addressing=tls)
    instrumented "$LIFE/timers.c" -o app
    assert_ending_in_both 'exit 0' 8000000 ./app
}

# MPICH loads UCX, which rewrites libc's memory functions before the first thread starts.
test_threads_beside_ucx() {
    compiler=(mpicc.mpich '-Wl,--no-as-needed')
    instrumented "$DATA/cases/threads.c" -o app
    ldd app >libraries
    assert_contains libraries libucm
    assert_ending_in_both 'exit 0' 8000000 ./app
}

test_pid_1() {
    runner=(unshare --user --map-root-user --pid --fork)
    "${runner[@]}" true || skip "this machine allows no namespaces"
    play_all init
    assert_contains signals_are_ignored.direct 'pid 1'
}

test_valgrind() {
    instrumented "$LIFE/crashes.c" -o app
    valgrind --log-file=report ./app fault_in_thread && fail "it should have crashed"
    assert_contains report 'signal 11 (SIGSEGV)'
    assert_contains report 'errors from 1 contexts'
    assert_lacks report 'Warning'
    assert_calls 1000 hot
}

# The core must show the signal and the code that it interrupted, with no frame of ours.
test_core_dump() {
    local name program
    [[ $(</proc/sys/kernel/core_pattern) == core* ]] || skip "core dumps go elsewhere"
    ulimit -S -c unlimited || skip "core dumps are forbidden"
    plain -O0 "$LIFE/crashes.c" -o plain
    instrumented -O0 "$LIFE/crashes.c" -o app
    for name in null_pointer assert; do
        for program in plain app; do
            observe "./$program" "$name" >"$program.txt"
            # shellcheck disable=SC2016 # For gdb.
            gdb -nx -batch -iex 'set debuginfod enabled off' -iex 'set debug-file-directory .' \
                -ex backtrace -ex 'print $_siginfo.si_code' "$program" core* 2>&1 |
                sed -En 's/^#.* in ([^ ]+) .*/\1/p; /^\$1/p' >>"$program.txt"
            rm core*
        done
        assert_contains plain.txt 'core dumped'
        assert_contains plain.txt "play_$name"
        assert_same plain.txt app.txt
    done
}
