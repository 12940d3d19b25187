# SPDX-License-Identifier: GPL-3.0-or-later
# Kills the process at each system call that the runtime makes for its files, or fails each call.

# shellcheck source=tests/faults/faults.bash
source "$ROOT/tests/faults/faults.bash"

# list_calls FIRST: from the file `trace`, each call since the first that matches, as a name and
# its number among the calls of that name. Those that touch no file or memory are left out.
list_calls() {
    awk -F '(' -v first="$1" '
        { number = ++seen[$1] }
        $0 ~ first { started = 1 }
        started && $1 ~ /^[a-z0-9_]+$/ && $1 !~ /^(rt_sig|sigalt|get[a-z]*id|exit|write$|mprot)/ {
            print $1, number
        }' trace >calls
    (($(wc -l <calls) > 20)) || fail "too few calls to be the whole flush: $(<calls)"
}

# run_with FAULT CALL NUMBER: sets `status`. FAULT is KILL or the name of an error.
run_with() {
    local action=error
    [[ $1 != KILL ]] || action=signal
    status=0
    { strace -o trace -e "trace=$2" -e "inject=$2:$action=$1:when=$3" ./job work say \
        >stdout 2>stderr; } 2>/dev/null || status=$?
    if [[ $1 == KILL ]]; then
        assert_eq 137 "$status" "the status after $*"
    else
        assert_eq 0 "$status" "the status after $*"
        [[ $(<trace) == *INJECTED* ]] || fail "$* did not happen"
    fi
}

# check_direct EARLIER-RUNS FAULT CALL NUMBER: work that was done is never lost to one fault, and
# never added twice. The earlier runs are in the .gcda files, or in a leftover.
check_direct() {
    local runs=$1 held
    rm -rf ./*.gcda* arctally-*
    (($1 == 0)) || cp -a earlier/* .
    run_with "${@:2}"
    mv stdout said
    [[ ! -s said ]] || runs=$((runs + 1))
    assert_quiet ./job work say
    assert_eq $((1000 * (runs + 1))) "$(calls_of hot job.gcda)" "calls, one run after ${*:2}"
    # A process that was killed within main has run, though it has done no work.
    held=$(runs_of job.gcda)
    [[ $2 != KILL || -s said ]] || ((held != runs + 2)) || runs=$((runs + 1))
    assert_eq "$((runs + 1)) $((runs + 1))" "$held $(runs_of idle1.gcda)" "runs after ${*:2}"
    [[ $2 != KILL && $3 == unlinkat ]] ||
        assert_eq '' "$(find . -maxdepth 1 -name 'arctally-*' -o -name '*.tmp')" "left by ${*:2}"
}

sweep_direct() { # FAULT
    local earlier call number status
    build_job 1
    for earlier in 0 2; do
        mkdir -p earlier
        if ((earlier)); then
            ./job work say >stdout
            { strace -o trace -e inject=write:signal=KILL ./job work say || true; } &>/dev/null
            cp -a ./*.gcda ./*.dyn earlier
        fi
        strace -o trace ./job work say >stdout
        list_calls '^uname'
        while read -r call number; do
            check_direct "$earlier" "$1" "$call" "$number"
        done <calls
        rm -rf ./*.gcda* arctally-*
    done
}

calls_in_spool() {
    rm -rf ./*.gcda
    if compgen -G 'spool/*/*.dyn' >/dev/null; then deliver spool; fi
    if [[ -e job.gcda ]]; then calls_of hot job.gcda; else echo 0; fi
}

# check_spool EARLIER-RUNS FAULT CALL NUMBER: work that was done is never lost to one fault.
check_spool() {
    local calls=$((1000 * $1))
    rm -rf spool
    (($1 == 0)) || cp -r earlier spool
    run_with "${@:2}"
    [[ ! -s stdout ]] || calls=$((calls + 1000))
    ! is_full_run || assert_eq "$calls" "$(calls_in_spool)" "calls after ${*:2}"
    assert_quiet ./job work
    assert_eq $((calls + 1000)) "$(calls_in_spool)" "calls, one run after ${*:2}"
}

sweep_spool() { # FAULT EARLIER-RUNS...
    local earlier run call number status
    build_job 1
    export ARCTALLY_DIR=spool
    for earlier in "${@:2}"; do
        rm -rf spool earlier
        for ((run = 0; run < earlier; run++)); do ./job work; done
        ((earlier == 0)) || { mv spool earlier && cp -r earlier spool; }
        strace -o trace ./job work say >stdout
        list_calls '^uname'
        while read -r call number; do
            check_spool "$earlier" "$1" "$call" "$number"
        done <calls
    done
}

for fault in KILL ENOSPC EIO EINTR; do
    define_test "direct_$fault" sweep_direct "$fault"
    if is_full_run || [[ $fault == KILL || $fault == ENOSPC ]]; then
        define_test "spool_$fault" sweep_spool "$fault" 0 1
        define_test "parked_$fault" sweep_spool "$fault" 9
    fi
done

# Each call that gets memory or disk blocks fails in turn: at the start, for a thread, in a forked
# child, at a flush and at the exit.
sweep_memory() { # MODE
    local call number steps=(work thread worker flush work) count
    [[ $1 == direct ]] || export ARCTALLY_DIR=spool
    build_job 1
    strace -o trace ./job "${steps[@]}"
    list_calls 'RLIMIT_STACK'
    grep -E '^(mmap|mremap|fallocate) ' calls >wanted
    assert_between 12 100 "$(wc -l <wanted)" "the number of calls"
    while read -r call number; do
        rm -rf spool ./*.gcda arctally-*
        status=0
        strace -f -o trace -e "inject=$call:error=ENOMEM:when=$number" ./job "${steps[@]}" \
            2>stderr || status=$?
        assert_contains trace INJECTED
        # The program gives up if its thread gets no stack.
        if ((status == 99)) && grep -q 'MAP_STACK.*INJECTED' trace; then count=1000; else
            assert_eq 0 "$status" "the status after $call $number"
            count=4000
        fi
        deliver .
        assert_eq "$count" "$(calls_of hot job.gcda)" "calls after $call $number"
    done <wanted
}

# strace counts each thread's and each process's calls apart, from one.
sweep_memory_of_children() { # MODE
    local call number
    [[ $1 == direct ]] || export ARCTALLY_DIR=spool
    build_job 1
    for call in mmap mremap fallocate; do
        for number in {1..8}; do
            rm -rf spool ./*.gcda arctally-*
            start_paused ./job work pause thread worker fork thread flush work
            strace -f -o trace -e "inject=$call:error=ENOMEM:when=$number" -p "$paused_pid" 2>tracer &
            until grep -q attached tracer; do sleep 0.01; done
            echo >&"$to_paused"
            wait
            ! grep -q 'MAP_STACK.*INJECTED' trace || continue
            deliver .
            assert_eq 5000 "$(calls_of hot job.gcda)" "calls after $call $number"
        done
    done
}

for mode in direct spool; do
    define_test "memory_$mode" sweep_memory "$mode"
    define_test "memory_of_children_$mode" sweep_memory_of_children "$mode"
done

test_short_reads_and_writes() {
    local size calls=0
    build_job 1
    for size in 1 3 7 100; do
        assert_quiet poor_system "short=$size" ./job work
        ARCTALLY_DIR=spool assert_quiet poor_system "short=$size" ./job work flush thread
        calls=$((calls + 3000))
    done
    assert_delivers "$calls"
    assert_eq 8 "$(runs_of idle1.gcda)" runs
    arctally-dump --check ./*.gcda
}
