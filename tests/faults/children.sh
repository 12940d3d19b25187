# SPDX-License-Identifier: GPL-3.0-or-later
# Forked children that can make no file, or that no hook sees, and processes that give up root.

# shellcheck source=tests/faults/faults.bash
source "$ROOT/tests/faults/faults.bash"

# in_mode MODE CALLS RUNS STEP...: the pipe waits for children that outlive the job.
in_mode() {
    [[ $1 == direct ]] || export ARCTALLY_DIR=spool
    build_job 1
    ./job "${@:4}" 2>&1 | cat >messages
    assert_empty messages
    deliver .
    assert_profile "$2" "$3" "$1"
}

# The test's folder must be open to the user that the job becomes.
as_root() {
    ((EUID == 0)) || skip "only root can give up root"
    cd "$(mktemp -d -p /tmp)" || return
    # shellcheck disable=SC2064 # The folder is known now.
    trap "rm -rf '$PWD'" EXIT
    chmod 755 .
    "$@"
}

for mode in direct spool; do
    define_test "${mode}_child_has_no_memory" in_mode "$mode" 3000 2 work use-up-memory worker work
    define_test "${mode}_unseen_child_outlives_its_parent" in_mode "$mode" 3000 1 \
        work fork-unseen work thread
    define_test "${mode}_raw_child_races_its_parent" in_mode "$mode" 2001000 2 work race-raw-child
done

define_test spool_workers_of_a_server_that_gave_up_root as_root in_mode spool 5000 4 \
    work give-up-root worker worker fork work thread
define_test spool_worker_outlives_the_server as_root in_mode spool 2000 2 \
    work give-up-root fork-and-leave work
define_test spool_threads_with_no_rights_and_no_descriptors as_root in_mode spool 3000 1 \
    work give-up-root close-all thread work
define_test spool_reset_in_a_guest as_root in_mode spool 4000 3 \
    work give-up-root worker fork work flush work reset work

# As in a sandbox: the job sets its file size limit to 0, and only then starts threads and children.
writing_is_forbidden() {
    [[ $1 == direct ]] || export ARCTALLY_DIR=spool
    build_job 1
    ./job work forbid-writing thread worker worker fork work thread 2>&1 | cat >messages
    deliver .
    assert_profile 6000 4 "$1"
}
define_test direct_writing_is_forbidden writing_is_forbidden direct
define_test spool_writing_is_forbidden writing_is_forbidden spool

many_workers_share_cells() {
    local workers
    build_job 1
    read -ra workers <<<"$(printf 'worker %.0s' {1..200})"
    ARCTALLY_DIR=few ./job give-up-root worker worker
    ARCTALLY_DIR=spool ./job give-up-root "${workers[@]}"
    assert_eq "$(stat -c %s few/*/*.dyn)" "$(stat -c %s spool/*/*.dyn)" "the file's size"
    deliver spool
    assert_profile 200000 201 spool
}
define_test many_workers_share_cells as_root many_workers_share_cells

direct_counts_wait_for_root() {
    build_job 1
    assert_status 0 ./job work give-up-root worker thread
    assert_contains stderr 'Permission denied; they are kept in'
    deliver .
    assert_profile 3000 2
}
define_test direct_counts_wait_for_root as_root direct_counts_wait_for_root

# libgcov makes its files and folders at the end, as the user that the program has become.
direct_writes_where_the_new_user_may() {
    build_job 1
    mkdir -m 777 open
    GCOV_PREFIX=open/made/here GCOV_PREFIX_STRIP=99 assert_quiet ./job work give-up-root worker work
    assert_files 0 '*.dyn'
    mv open/made/here/*.gcda .
    assert_profile 3000 2
}
define_test direct_writes_where_the_new_user_may as_root direct_writes_where_the_new_user_may

direct_worker_writes_open_files_itself() {
    build_job 1
    (umask 0 && ./job)
    ./job work give-up-root fork-and-leave work 2>&1 | cat >messages
    assert_empty messages
    assert_calls 2000 hot job.gcda
    deliver .
    assert_profile 2000 3
}
define_test direct_worker_writes_open_files_itself as_root direct_worker_writes_open_files_itself

# with_open_files CALLS RUNS STEP...: the job may write its .gcda files, and make no file.
with_open_files() {
    build_job 1
    (umask 0 && ./job)
    { ./job "${@:3}" || true; } 2>&1 | sed /Killed/d >messages
    assert_empty messages
    deliver .
    assert_profile "$1" $(($2 + 1))
}

define_test direct_guest_is_killed_after_a_flush as_root with_open_files 4000 2 \
    work give-up-root fork work flush work flush work kill
define_test direct_no_way_to_the_file_then_killed as_root with_open_files 3000 1 \
    work give-up-root close-high work flush work kill
define_test direct_no_way_to_the_file_with_workers as_root with_open_files 3000 2 \
    work give-up-root close-high worker work

direct_killed_in_a_jail() {
    build_job 1
    mkdir jail
    { ./job work enter-jail reset work kill || true; } 2>/dev/null
    deliver .
    assert_profile 1000 1
}
define_test direct_killed_in_a_jail as_root direct_killed_in_a_jail

direct_server_takes_its_killed_workers() {
    build_job 1
    chmod 777 .
    assert_quiet ./job give-up-root fork work kill
    assert_profile 1000 2
}
define_test direct_server_takes_its_killed_workers as_root direct_server_takes_its_killed_workers

test_guest_with_stock_objects_leaves_its_parents_file_alone() {
    build_job 1
    gcc "${PROFILING[@]}" -c "$FAULTS/idle.c" -o stock.o
    arctally gcc "${PROFILING[@]}" job.o idle1.o stock.o -o job
    ./job work deny-opening fork work flush work 2>messages
    deliver .
    assert_calls 3000 hot job.gcda
}

test_unseen_child_leaves_a_parked_file_whole() {
    export ARCTALLY_DIR=spool
    build_job 1
    for _ in {1..10}; do ./job work; done
    assert_files 1 '*.parked.dyn'
    ./job work fork-unseen work | cat
    arctally-dump --check spool
    assert_delivers 12000
}

# One thread is always in the loader's lock when it flushes, and another loads libraries.
test_flush_within_the_loader_beside_dlopen() {
    arctally gcc "${PROFILING[@]}" -fPIC -shared "$FAULTS/idle.c" -o library.so
    arctally gcc "${PROFILING[@]}" "$FAULTS/loader_race.c" -o app
    assert_quiet timeout -s KILL 60 ./app ./library.so
    assert_eq 300 "$(runs_of library.so-idle.gcda)" runs
}
