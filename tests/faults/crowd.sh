# SPDX-License-Identifier: GPL-3.0-or-later
# Many processes that end at the same moment, with a reader beside them.

# shellcheck source=tests/faults/faults.bash
source "$ROOT/tests/faults/faults.bash"

build_crowd() {
    build_job 2
    gcc "$DATA/cases/support/launch.c" -o launch
}

# beside_reader COMMAND...: job.gcda must be whole whenever it is read meanwhile.
beside_reader() {
    local reader
    gcc -O2 "$FAULTS/reader.c" -o reader
    exec {output}< <(exec ./reader job.gcda)
    reader=$!
    read -r -u "$output"
    "$@"
    kill "$reader"
    wait "$reader"
}

assert_crowd_counted() { # PROCESSES
    assert_calls $(($1 * 1000)) hot job.gcda
    assert_eq "$1 $1" "$(runs_of job.gcda) $(runs_of idle2.gcda)" runs
    assert_files 0 '*tmp'
    assert_job_compiles
}

test_direct() {
    build_crowd
    beside_reader assert_quiet ./launch 64 ./job work pause
    assert_crowd_counted 64
    beside_reader assert_quiet ./launch 64 ./job work pause
    assert_crowd_counted 128
    assert_files 0 '*.dyn'
}

# Half of them are killed, each at a system call that its number chooses: at the start, in the taking
# of leftovers, or in the flush. A process has done its work if it has said so.
test_direct_with_kills() {
    local round worked runs calls=(openat pwrite64 renameat2 unlinkat fcntl close sendfile fstat)
    build_job 2
    RANDOM=1
    for round in 1 2 3; do
        for _ in {1..32}; do
            ./job work say >>said &
            { strace -o /dev/null \
                -e "inject=${calls[RANDOM % ${#calls[@]}]}:signal=KILL:when=$((RANDOM % (6 * round) + 1))" \
                ./job work say >>said || true; } 2>/dev/null &
        done
        wait
    done
    ./job
    worked=$(wc -l <said)
    assert_between 97 191 "$worked" "processes that worked"
    assert_calls $((worked * 1000)) hot job.gcda
    runs=$((worked + 1))
    assert_eq "$runs $runs $runs" "$(runs_of job.gcda) $(runs_of idle1.gcda) $(runs_of idle2.gcda)"
    assert_files 0 'arctally-*'
    assert_job_compiles
}

test_reader_notices_a_partial_file() {
    build_job 0
    ./job work
    truncate -s 200 job.gcda
    gcc -O2 "$FAULTS/reader.c" -o reader
    assert_status 1 ./reader job.gcda
}

direct_with_broken_locks() { # FAULT
    build_crowd
    ./job work
    beside_reader assert_status 0 ./launch 64 poor_system "$1" ./job work pause
    assert_eq 64 "$(grep -c 'locks do not work here.*arctally-merge' stderr)" messages
    assert_eq 64 "$(wc -l <stderr)" lines
    beside_reader deliver .
    assert_crowd_counted 65
}

define_test direct_with_failing_locks direct_with_broken_locks locks-fail
define_test direct_with_lying_locks direct_with_broken_locks locks-lie

test_first_files_with_failing_locks() {
    build_crowd
    assert_status 0 ./launch 64 poor_system locks-fail ./job work pause
    deliver .
    assert_crowd_counted 64
}

# libgcov may lose runs of its own here, so its processes do no work.
test_libgcov_beside_us_costs_us_nothing() {
    gcc "${PROFILING[@]}" -frandom-seed=1 -c "$FAULTS/job.c"
    gcc "${PROFILING[@]}" job.o -o stock
    build_job 0 -frandom-seed=1
    gcc "$DATA/cases/support/launch.c" -o launch
    # shellcheck disable=SC2016 # For the inner shell.
    assert_quiet ./launch 64 sh -c '[ $(($$ % 2)) = 0 ] && exec ./stock pause
        echo >>ours && exec ./job work pause'
    assert_between 1 63 "$(wc -l <ours)" "processes of ours"
    assert_calls $((1000 * $(wc -l <ours))) hot job.gcda
}

test_spool_with_lying_locks() {
    build_crowd
    for _ in 1 2 3; do
        ARCTALLY_DIR=spool assert_quiet ./launch 64 poor_system locks-lie ./job work pause
    done
    assert_between 64 72 "$(find spool -name '*.dyn' | wc -l)" "files after three rounds"
    beside_reader deliver spool
    assert_crowd_counted 192
}

# Each is pid 1, on a host of the same name. The second round is killed.
test_one_pid_and_one_host_name() {
    need_namespaces
    build_crowd
    local container=(unshare --map-root-user --pid --uts --kill-child env ARCTALLY_DIR=spool) pids=()
    assert_quiet ./launch 32 "${container[@]}" ./job work pause
    assert_eq 32 "$(arctally-dump spool/*/*.dyn spool/*/*/*.dyn | grep -c ' pid=1,')" "files of pid 1"

    mkfifo never said
    exec {never}<>never {said}<>said
    for _ in {1..32}; do
        "${container[@]}" ./job work pause <&"$never" >&"$said" &
        pids+=($!)
    done
    for _ in {1..32}; do read -r -u "$said"; done
    kill -KILL "${pids[@]}"
    wait 2>/dev/null
    deliver spool
    assert_crowd_counted 64
}
