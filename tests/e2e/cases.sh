# SPDX-License-Identifier: GPL-3.0-or-later
# Each program of testsuite-data/cases gives the count that it states, in both modes.
# Those that use MPI are in jobs.sh.

# shellcheck source=tests/e2e/life.bash
source "$ROOT/tests/e2e/life.bash"

CASES=$DATA/cases

# check_case NAME ENDING CALLS [FLAG...]
check_case() {
    instrumented "${@:4}" -c "$CASES/$1.c" -o app.o
    instrumented app.o -o app
    assert_ending_in_both "$2" "$3" ./app
    assert_profile_compiles "$CASES/$1.c" "${@:4}"
}

define_test abort check_case abort 'signal 6' 1000
define_test destructor check_case destructor 'exit 0' 1110
define_test dump_then_continue check_case dump_then_continue 'exit 0' 1100 \
    -DPROFILE_DUMP=__gcov_dump
define_test execve check_case execve 'exit 0' 1000 -std=c11 -U_GNU_SOURCE
define_test exit_deep check_case exit_deep 'exit 0' 1000
define_test fork_both check_case fork_both 'exit 0' 1110 -U_GNU_SOURCE
define_test fork_both_in_iso_c check_case fork_both 'exit 0' 1110 -std=c11 -U_GNU_SOURCE
define_test raw_exit check_case raw_exit 'exit 0' 1000
define_test return_main check_case return_main 'exit 0' 1000
define_test sigsegv check_case sigsegv 'signal 11' 1000
define_test sigterm check_case sigterm 'signal 15' 1000
define_test stack_overflow check_case stack_overflow 'signal 11' 1000
define_test threads check_case threads 'exit 0' 8000000
define_test vfork_exec check_case vfork_exec 'exit 0' 1100

test_close_fds() {
    check_case close_fds 'exit 0' 1100
    assert_eq minemine "$(<own.txt)" "the program's own file, after two runs"
}

test_sigkill() {
    instrumented "$CASES/sigkill.c" -o app
    assert_ending spool 'signal 9' 1000 ./app
}

test_wide() {
    instrumented -O0 "$CASES/wide.c" -o app
    assert_ending_in_both 'exit 0' 1000 ./app grow
    assert_calls 1 f33333
}

test_dump_in_malloc() {
    instrumented -DPROFILE_DUMP=arctally_flush "$CASES/dump_in_malloc.c" -o app
    for _ in {1..4}; do
        assert_ending_in_both 'exit 0' 1000 ./app with-a-thread
    done
}

test_fork_in_library() {
    plain -fPIC -shared "$CASES/support/plain_fork.c" -o plain_fork.so
    instrumented -U_GNU_SOURCE "$CASES/fork_in_library.c" ./plain_fork.so -o app
    assert_ending_in_both 'exit 0' 1110 ./app
}

test_dlopen_dlclose() {
    instrumented -fPIC -shared "$CASES/support/plugin.c" -o plugin.so
    for build in plain instrumented; do
        "$build" "$CASES/dlopen_dlclose.c" -o app
        assert_ending_in_both 'exit 0' 3000 ./app ./plugin.so
    done
}
