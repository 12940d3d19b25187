# SPDX-License-Identifier: GPL-3.0-or-later
# Spool mode: what survives, how many files it takes, and what it asks of the file system.

# shellcheck source=tests/faults/faults.bash
source "$ROOT/tests/faults/faults.bash"

export ARCTALLY_DIR=spool

run_killed() { # STEP...
    assert_status 137 ./job "$@" kill 2>/dev/null
    assert_empty stderr
}

test_one_file_serves_many_runs() {
    build_job
    for _ in {1..300}; do ./job work; done
    assert_files 1 '*.dyn'
    assert_files 2 '*.*' spool
    assert_files 0 '*.gcda'
    assert_delivers 300000
    assert_eq 300 "$(runs_of idle1.gcda)" runs
}

test_same_records_as_direct_mode() {
    build_job
    mkdir direct
    for steps in 'work thread' 'work flush work' 'work reset thread' 'work fork work'; do
        # shellcheck disable=SC2086 # Several words.
        env -u ARCTALLY_DIR ./job $steps && ./job $steps
    done
    mv ./*.gcda direct
    deliver spool
    assert_eq "$(gcda_text direct/job.gcda)" "$(gcda_text job.gcda)"
}

test_kill_keeps_counts_and_values_of_every_thread() {
    build_job
    ./job work
    run_killed work thread thread
    assert_delivers 4000
    assert_eq 2 "$(runs_of job.gcda)" runs
    gcov-dump -l job.gcda | tr -d '\n' | sed 's/job.gcda: *[0-9]*://g; s/  */ /g' >records
    assert_contains records ' 4000 4 1 1000 2 1000 3 1000 4 1000 '
    assert_matches records ' 4000 1 [0-9]+ 4000 '
    assert_job_compiles
}

test_kill_after_flush_reset_or_fork() {
    build_job
    run_killed work flush work
    assert_delivers 2000
    run_killed work flush work reset work
    assert_delivers 4000
    assert_quiet ./job work fork work thread kill
    assert_delivers 7000
}

# A flush passes over the pages that the file system calls holes. Here the counts lie on a few pages
# among many, and some have reached the disk by then.
test_few_counts_among_many_counters() {
    local number
    for number in {1..9}; do
        printf 'volatile int v%d; void f%d(void) {%s}\n' "$number" "$number" \
            "$(printf "if (v$number == %d) v$number++; " {1..480})"
    done >many.c
    cat >>many.c <<END
#include <stdio.h>
int main(void) { f2(); f9(); puts(""); fflush(stdout); getchar(); f7(); }
END
    arctally gcc --coverage many.c -o many
    start_paused ./many
    sync spool/*/*.dyn
    finish_paused 0
    deliver spool
    assert_eq '0 1 1 1' "$(calls_of f1) $(calls_of f2) $(calls_of f7) $(calls_of f9)"
}

test_file_of_a_killed_process_is_never_reused() {
    build_job
    run_killed work
    cp spool/*/*.dyn expected
    ./job work
    ./job work
    assert_files 2 '*.dyn'
    assert_same expected spool/*/*-*.dyn
    assert_delivers 3000
}

test_running_process_is_delivered_once() {
    build_job
    start_paused ./job work pause thread pause work
    assert_delivers 1000
    assert_delivers 1000
    go_to_next_pause
    assert_delivers 2000
    assert_job_compiles
    finish_paused 0
    ./job work
    assert_delivers 4000
    assert_eq 2 "$(runs_of job.gcda)" runs
}

test_damaged_idle_file_is_left_alone() {
    build_job
    ./job work
    printf x | dd of="$(echo spool/*/*.dyn)" bs=1 seek=60 conv=notrunc status=none
    cp spool/*/*.dyn expected
    assert_one_line damaged ./job work
    assert_same expected spool/*/*-*.dyn
    rm spool/*/*-*.dyn
    assert_delivers 1000
}

test_missing_or_cut_manifest_is_written_again() {
    build_job
    ./job work
    truncate -s 100 spool/builds/*
    assert_quiet ./job work
    assert_delivers 2000
    rm -r spool/builds
    assert_quiet ./job work
    assert_delivers 3000
}

test_spool_is_removed_under_a_running_process() {
    build_job
    start_paused ./job work pause thread
    rm -r spool
    finish_paused 0
    assert_empty paused.err
    assert_delivers 2000
}

test_file_system_cannot_map() {
    build_job
    assert_one_line 'written at each flush instead' poor_system no-map ./job work thread flush work
    assert_status 137 poor_system no-map ./job work flush work kill 2>/dev/null
    assert_files 1 '*.dyn'
    assert_delivers 4000
}

test_file_system_without_rename_flags_or_fallocate() {
    build_job
    for _ in 1 2 3; do
        assert_quiet strace -f -o trace -e inject=renameat2:error=EINVAL \
            -e inject=fallocate:error=EOPNOTSUPP ./job work thread
    done
    assert_files 1 '*.dyn'
    assert_delivers 6000
}

check_full_disk() {
    export ARCTALLY_DIR=disk/spool
    ./job work
    # The disk fills under a process: its new thread has no room, and neither has its seal.
    start_paused ./job work pause thread
    fill_disk
    finish_paused 0
    assert_contains paused.err 'No space left on device'
    assert_eq 1 "$(wc -l <paused.err)" "lines in: $(<paused.err)"

    assert_one_line 'No space left on device' ./job work thread
    rm disk/filler
    assert_delivers 3000 disk/spool
}

test_full_disk() {
    build_job
    on_small_disk 256k check_full_disk
}

test_spool_cannot_be_written() {
    build_job 3
    mkdir -m 555 spool
    assert_one_line 'Permission denied' unprivileged ./job work thread flush
    : >file
    ARCTALLY_DIR=file/below assert_one_line 'Not a directory' ./job work
    assert_files 0 '*.gcda'
}

# As for a daemon that gives up its privileges.
test_spool_becomes_read_only() {
    build_job
    ((EUID != 0)) || local limited=(setpriv --bounding-set=-all --inh-caps=-all)
    start_paused "${limited[@]}" ./job work pause thread
    chmod -R a-w spool
    finish_paused 0
    chmod -R u+w spool
    assert_empty paused.err
    assert_delivers 2000
}

test_program_takes_descriptors_and_leaves_the_folder() {
    local step
    build_job
    for step in close-all use-up-descriptors reuse-descriptors leave-folder; do
        assert_quiet ./job work "$step" thread flush work
        run_killed "$step" thread
    done
    assert_delivers 16000
    assert_empty own.txt
}

test_folder_name_expands() {
    build_job
    ARCTALLY_DIR='a b/%h/%q{PLACE}/%p%' PLACE=here ./job work &
    wait $!
    assert_delivers 1000 "a b/$(uname -n)/here/$!%"
}

identity_under() { # SETTING...
    rm -rf spool
    env "$@" ./job work
    arctally-dump spool/*/*.dyn | sed -n 1p >identity
}

test_identity() {
    local name
    build_job
    for name in PMI_RANK OMPI_COMM_WORLD_RANK PMIX_RANK SLURM_PROCID FLUX_TASK_RANK PBS_VNODENUM \
        JSM_NAMESPACE_RANK PALS_RANKID; do
        identity_under "$name=7"
        assert_contains identity 'rank=7,'
    done
    for name in SLURM_JOB_ID PBS_JOBID LSB_JOBID FLUX_JOB_ID PMIX_NAMESPACE; do
        identity_under "$name=12.head"
        assert_matches identity 'job=.12\.head'
    done
    identity_under SLURM_JOB_ID=outer FLUX_JOB_ID=inner
    assert_matches identity 'job=.inner'
    identity_under SLURM_PROCID=0 PMI_RANK=5 SLURM_STEP_ID=3 ARCTALLY_LABEL=first
    assert_matches identity "host=.$(uname -n).*rank=5,"
    assert_matches identity 'step=.3'
    assert_matches identity 'label=.first'
}

test_nonsense_rank() {
    local rank
    build_job
    for rank in seven -1 1x 99999999999999999999; do
        PMI_RANK=$rank assert_one_line "PMI_RANK=$rank is not a rank" ./job work fork work
    done
    assert_delivers 8000
}

test_files_are_claimed_by_their_own_kind() {
    local setting
    need_namespaces
    build_job
    for _ in 1 2; do
        for setting in PMI_RANK=0 PMI_RANK=1 SLURM_JOB_ID=1 ARCTALLY_LABEL=a NONE=; do
            env "$setting" ./job work
        done
        unshare --map-root-user --uts sh -c 'hostname another && ./job work'
    done
    assert_files 6 '*.dyn'
    assert_delivers 12000
}

test_files_spread_over_folders() {
    build_job 0
    for rank in {0..99}; do PMI_RANK=$rank ./job work; done
    assert_between 60 101 "$(find spool -mindepth 1 -type d | wc -l)" folders
}

calls_by_name() { # The calls of one run that name something in the spool.
    strace -o trace ./job work
    grep -c "$PWD/spool" trace
}

# docs/spool.md gives these numbers.
test_metadata_calls_are_fixed() {
    local objects
    for objects in 0 12; do
        rm -rf spool
        build_job "$objects"
        assert_eq 'first 23, again 11' "first $(calls_by_name), again $(calls_by_name)"
        assert_lacks trace 'getdents|F_(OFD_)?SETLK|flock'
        for _ in {1..8}; do ./job work; done
        assert_eq 6 "$(calls_by_name)" 'calls with a parked file'
    done
}
