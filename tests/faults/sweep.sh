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

# What a file must hold after each number of runs goes into `runs_in`, keyed by its records.
learn_states() {
    local runs file
    for runs in 1 2 3; do
        ./job work say >stdout
        for file in job.gcda idle1.gcda; do
            runs_in[$(gcov-dump -l "$file")]=$runs
        done
    done
    rm ./*.gcda
}

runs_held() { # GCDA
    if [[ -e $1 ]]; then
        echo "${runs_in[$(gcov-dump -l "$1")]-a mixture}"
    else
        echo 0
    fi
}

# check_direct EARLIER-RUNS FAULT CALL NUMBER
check_direct() {
    local file held=() least=$1
    rm -rf ./*.gcda* ./*.dyn
    (($1 == 0)) || cp earlier/* .
    run_with "${@:2}"
    ! compgen -G '*.dyn' >/dev/null || deliver .
    # Only a kill or a message excuses a loss.
    [[ $2 == KILL || -s stderr ]] || least=$(($1 + 1))
    for file in job.gcda idle1.gcda; do
        held+=("$(runs_held "$file")")
        assert_between "$least" $(($1 + 1)) "${held[-1]}" "runs in $file after ${*:2}"
    done
    assert_quiet ./job work say
    assert_eq "$((held[0] + 1)) $((held[1] + 1))" "$(runs_held job.gcda) $(runs_held idle1.gcda)" \
        "runs, one run after ${*:2}"
    assert_absent job.gcda.tmp
}

sweep_direct() { # FAULT
    local -A runs_in
    local earlier call number status
    build_job 1
    learn_states
    for earlier in 0 1; do
        strace -o trace ./job work say >stdout
        list_calls '^write'
        ((earlier)) || { mkdir earlier && cp ./*.gcda earlier; }
        while read -r call number; do
            check_direct "$earlier" "$1" "$call" "$number"
        done <calls
        rm -f ./*.gcda* && cp earlier/* .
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
