# SPDX-License-Identifier: GPL-3.0-or-later
# A profile that was cut off anywhere compiles, and is within the bound of docs/durability.md.

# shellcheck source=tests/faults/faults.bash
source "$ROOT/tests/faults/faults.bash"
# shellcheck source=tests/harness/workloads.bash
source "$ROOT/tests/harness/workloads.bash"

! is_full_run || time_limit 3600

assert_gcov_is_sane() { # GCDA...
    gcov --stdout --branch-counts --branch-probabilities "$@" >gcov.txt
    assert_lacks gcov.txt '^ *(-[0-9]+|[0-9]{12,})\*?:|(taken|returned|called) (-|[0-9]{12,})'
}

build_winding() { # FLAG...
    arctally gcc "${PROFILING[@]}" "$@" -c "$FAULTS/winding.c"
    arctally gcc "${PROFILING[@]}" winding.o -o winding
}

assert_winding_is_sound() { # FLAG...
    gcc -O2 -pthread "$@" -fprofile-use -Werror -Wmissing-profile -S "$FAULTS/winding.c"
    assert_gcov_is_sane winding.gcda
}

arcs_of() { # GCDA: one counter a line.
    gcov-dump -l "$1" | awk '/COUNTERS|FUNCTION/ { are_arcs = /COUNTERS arcs/; next }
        are_arcs { for (i = 3; i <= NF; i++) print $i }'
}

largest_difference() { # FILE FILE, of numbers
    paste "$1" "$2" | awk '{ d = $1 - $2; if (d < 0) d = -d; if (d > most) most = d }
        NF != 2 { most = "unequal lengths"; exit }
        END { print NR ? most ? most : 0 : "no counters" }'
}

# Each distinct state of the file is judged alone; CI takes every 19th.
each_instruction() { # FLAG...
    local state stride=19
    ! is_full_run || stride=1
    build_winding "$@"
    gcc -O2 "$FAULTS/stepper.c" -o stepper
    # shellcheck disable=SC2016 # For the stepper's shell.
    ARCTALLY_DIR=spool ./stepper "$stride" ./winding 'cp -r spool state.$$'
    assert_between $((100 / stride)) 2000 "$(compgen -G 'state.*' | wc -l)" states
    for state in state.*; do
        rm -f winding.gcda
        deliver "$state"
        assert_winding_is_sound "$@"
    done
}

# Compares the profile with that of one undisturbed run of the turns in turns.txt.
assert_winding_is_near_truth() { # WHAT
    local turns
    arcs_of winding.gcda >found
    rm winding.gcda
    mapfile -t turns <turns.txt
    ./winding 2 0 "${turns[@]}" >/dev/null
    arcs_of winding.gcda >truth
    assert_between 0 20 "$(largest_difference truth found)" "$1"
}

define_test each_instruction_O2 each_instruction -O2
if is_full_run; then
    define_test each_instruction_O0 each_instruction -O0
    define_test each_instruction_O3 each_instruction -O3
    define_test each_instruction_fPIC each_instruction -fPIC
fi

# The truth comes from a second run, which takes as many turns and flushes only at its end. Each of
# 2 threads has at most 5 frames open.
test_thousand_flushes() {
    build_winding
    ./winding 2 1000 >turns.txt
    assert_winding_is_sound
    assert_eq 1 "$(runs_of winding.gcda)" runs
    assert_winding_is_near_truth "the error after 1000 flushes"
}

test_merges_of_a_running_process() {
    local merges=0
    build_winding
    ARCTALLY_DIR=spool ./winding 2 2000 >turns.txt &
    until compgen -G 'spool/*/*.dyn' >/dev/null; do sleep 0.01; done
    while [[ ! -s turns.txt ]]; do
        deliver spool
        ((merges++ % 10)) || [[ ! -e winding.gcda ]] || assert_winding_is_sound
    done
    wait $!
    deliver spool
    assert_winding_is_sound
    assert_winding_is_near_truth "the error after $merges merges"
}

# killed_at_random RUNS DRIVER FLAG-OR-SOURCE...
# Each run is judged alone, since other runs' counts could hide its faults. SIGKILL goes to spool
# mode and SIGTERM to direct mode. -flto stops GCC soon after it has checked and applied the profile;
# every tenth run is compiled to the end.
killed_at_random() {
    local run signal spool shortcut threads=4
    arctally "$2" "${PROFILING[@]}" -c "${@:3}"
    gcc -c "$FAULTS/doomed.c"
    arctally "$2" "${PROFILING[@]}" -Wl,--wrap=main ./*.o -o program
    RANDOM=1
    for ((run = 0; run < $1; run++)); do
        rm -rf spool ./*.gcda
        signal=9 spool=spool shortcut=-flto
        ((run % 4 != 3)) || signal=15 spool=
        ((run % 10 != 9)) || shortcut=-fno-lto
        ARCTALLY_DIR=$spool assert_status $((128 + signal)) \
            ./program "$signal" $((1000 + RANDOM)) "$threads" 2>/dev/null
        [[ ! $spool ]] || deliver spool
        "$2" -O2 -pthread "$shortcut" -fprofile-use -Werror -c "${@:3}"
        assert_gcov_is_sane ./*.gcda
    done
}

test_zlib_killed_at_random() {
    local sources runs=4
    ! is_full_run || runs=200
    describe_workload compress
    killed_at_random "$runs" gcc "-DINPUT=\"$ROOT/COPYING\"" "-I$(binutils_sources)/zlib" \
        "${sources[@]}"
}

flow_killed_at_random() { # SOURCE DRIVER [FLAG...]
    local runs=4
    ! is_full_run || runs=40
    killed_at_random "$runs" "${@:2}" "$DATA/flow/$1"
}

define_test setjmp_killed_at_random flow_killed_at_random setjmp.c gcc
define_test goto_killed_at_random flow_killed_at_random goto.c gcc
define_test exceptions_killed_at_random flow_killed_at_random exceptions.cc g++
if is_full_run; then
    define_test loops_killed_at_random flow_killed_at_random loops.c gcc -O3
    define_test values_killed_at_random flow_killed_at_random values.c gcc
    define_test coroutines_killed_at_random flow_killed_at_random coroutines.cc g++ -std=c++20
fi
