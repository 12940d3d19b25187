# SPDX-License-Identifier: GPL-3.0-or-later
# A live file that is cut short or removed, or whose disk fills, never ends the program.

# shellcheck source=tests/faults/faults.bash
source "$ROOT/tests/faults/faults.bash"

choose() { # MODE
    [[ $1 == direct ]] || export ARCTALLY_DIR=spool
}

to_live_file() { # COMMAND...
    assert_files 1 '*.dyn'
    find . -name '*.dyn' -exec "$@" {} +
}

# What was counted before the cut is gone with the file's pages.
is_truncated() { # MODE STEP...
    choose "$1"
    build_job 1
    start_paused ./job "${@:2}" work pause work thread work
    to_live_file truncate -s 0
    finish_paused 0
    assert_empty paused.err
    deliver .
    assert_profile 3000 1 "$1"
}

is_truncated_before_the_end() { # MODE
    choose "$1"
    build_job 1
    start_paused ./job block-signals work flush pause
    to_live_file truncate -s 0
    finish_paused 0
    assert_empty paused.err
    deliver .
    assert_job_compiles
}

is_removed() { # MODE
    choose "$1"
    build_job 1
    start_paused ./job work pause work thread
    to_live_file rm
    finish_paused 0
    assert_empty paused.err
    deliver .
    assert_profile 3000 1 "$1"
}

flush_makes_it_again() { # MODE CALLS COMMAND...
    choose "$1"
    build_job 1
    start_paused ./job work pause work flush work thread kill
    to_live_file "${@:3}"
    finish_paused 137
    deliver .
    assert_profile "$2" 1 "$1"
}

library_survives() { # MODE
    choose "$1"
    arctally gcc "${PROFILING[@]}" -fPIC -Dmain=job_main -c "$FAULTS/job.c"
    arctally gcc "${PROFILING[@]}" -shared job.o -o libjob.so
    echo 'int job_main(int, char **); int main(int c, char **v) { return job_main(c, v); }' >host.c
    gcc host.c ./libjob.so -o host
    start_paused ./host work pause work thread
    to_live_file truncate -s 0
    finish_paused 0
    deliver .
    assert_calls 2000 hot job.gcda
}

# As on a copy-on-write file system, where a reservation promises nothing.
check_disk_fills() {
    export GCOV_PREFIX=disk GCOV_PREFIX_STRIP=99
    [[ ! -e in-spool ]] || export ARCTALLY_DIR=disk/spool
    start_paused strace -f -o trace -e inject=fallocate:retval=0 \
        ./job block-signals pause work go-wide thread pause
    fill_disk
    go_to_next_pause
    rm disk/filler
    finish_paused 0
    assert_contains trace BUS_ADRERR
    deliver disk
    [[ -e in-spool ]] || mv disk/*.gcda .
    assert_calls 2000 hot job.gcda
    assert_calls 1 f22222 wide.gcda
}

disk_fills() { # MODE
    [[ $1 == direct ]] || : >in-spool
    build_job 0
    arctally gcc "${PROFILING[@]}" -Dmain=wide_main -Dhot=wide_hot -c "$DATA/cases/wide.c"
    arctally gcc "${PROFILING[@]}" job.o wide.o -o job
    on_small_disk 8m check_disk_fills
}

for mode in direct spool; do
    define_test "${mode}_truncated" is_truncated "$mode"
    define_test "${mode}_truncated_with_signals_blocked" is_truncated "$mode" block-signals
    define_test "${mode}_truncated_before_the_end" is_truncated_before_the_end "$mode"
    define_test "${mode}_removed" is_removed "$mode"
    define_test "${mode}_removed_then_flushed" flush_makes_it_again "$mode" 4000 rm
    define_test "${mode}_truncated_then_flushed" flush_makes_it_again "$mode" 3000 truncate -s 0
    define_test "${mode}_truncated_in_a_plain_host" library_survives "$mode"
    define_test "${mode}_disk_fills" disk_fills "$mode"
done

# The program's own SIGBUS is sent, blocked, waited for and raised by a fault, as it is without us.
test_bus_signal_is_still_the_programs() {
    gcc -O2 -pthread "$FAULTS/own_bus.c" -o plain
    assert_status 135 ./plain
    mv stdout expected
    arctally gcc "${PROFILING[@]}" "$FAULTS/own_bus.c" -o app
    assert_status 135 ./app
    assert_same expected stdout

    arctally gcc "${PROFILING[@]}" -fPIC -shared "$FAULTS/idle.c" -o library.so
    LD_PRELOAD=./library.so assert_status 135 ./plain
    assert_same expected stdout
}
