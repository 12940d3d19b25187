# SPDX-License-Identifier: GPL-3.0-or-later
# What the tests of faults share. Their program is testsuite-data/faults/job.c.

FAULTS=$DATA/faults
PROFILING=(-O2 -pthread -fprofile-generate -ftest-coverage)

# build_job [IDLE-OBJECTS [FLAG...]]: makes ./job, which writes job.gcda, idle1.gcda and so on.
build_job() {
    local number objects=(job.o)
    arctally gcc "${PROFILING[@]}" "${@:2}" -c "$FAULTS/job.c"
    for ((number = 1; number <= ${1-1}; number++)); do
        arctally gcc "${PROFILING[@]}" "${@:2}" -c "$FAULTS/idle.c" -o "idle$number.o"
        objects+=("idle$number.o")
    done
    arctally gcc "${PROFILING[@]}" "${objects[@]}" -o job
}

# Stock GCC must take the profile with no correction and no warning.
assert_job_compiles() {
    gcc -O2 -pthread -fprofile-use -Werror -Wmissing-profile -S "$FAULTS/job.c" -o job.s
}

assert_quiet() { # COMMAND...
    assert_status 0 "$@"
    assert_empty stderr
}

# assert_one_line TEXT COMMAND...: it succeeds, with one message that holds the text.
assert_one_line() {
    assert_status 0 "${@:2}"
    assert_contains stderr "$1"
    assert_eq 1 "$(wc -l <stderr)" "the number of lines in: $(<stderr)"
}

deliver() { # INPUT...
    arctally-merge "$@" >merge.log 2>&1 || fail "the merge failed: $(<merge.log)"
}

assert_delivers() { # CALLS [SPOOL]
    deliver "${2-spool}"
    assert_calls "$1" hot job.gcda
}

assert_files() { # COUNT NAME-PATTERN [FOLDER]
    assert_eq "$1" "$(find "${3-.}" -name "$2" | wc -l)" "the number of files named $2"
}

# assert_profile CALLS RUNS [MODE]: what a job of two objects has in its .gcda files. Unless the mode
# is spool, nothing may wait beside them.
assert_profile() {
    assert_calls "$1" hot job.gcda
    assert_eq "$2 $2" "$(runs_of job.gcda) $(runs_of idle1.gcda)" runs
    [[ ${3-} == spool ]] || assert_eq '' "$(find . -name 'arctally-*' ! -name '*.damaged')" leftovers
    assert_job_compiles
}

reported_calls() { # INPUT...
    arctally-report functions --format=json "$@" | jq '.functions[] | select(.function == "hot").calls'
}

need_namespaces() {
    unshare --map-root-user --mount --pid --uts --fork true 2>/dev/null ||
        skip "this machine forbids user namespaces"
}

# Runs a command that file permissions bind, even for root.
unprivileged() {
    if ((EUID == 0)); then
        setpriv --bounding-set=-all --inh-caps=-all "$@"
    else
        "$@"
    fi
}

# on_small_disk SIZE FUNCTION: calls a function of the test's file, with ./disk of that size.
on_small_disk() {
    need_namespaces
    mkdir disk
    # shellcheck disable=SC2016 # For the inner shell.
    unshare --map-root-user --mount bash -c 'mount -t tmpfs -o "size=$0" small disk && "$@"' \
        "$1" "$ROOT/tests/harness/one" "${BASH_SOURCE[1]}" "$2"
}

fill_disk() {
    ! cat /dev/zero >disk/filler 2>/dev/null || fail "the disk did not fill"
}

# start_paused COMMAND...: starts a job, and returns when it has reached its first `pause`.
start_paused() {
    coproc PAUSED { exec "$@" 2>paused.err; }
    paused_pid=$!
    exec {to_paused}>&"${PAUSED[1]}" {from_paused}<&"${PAUSED[0]}"
    read -r -u "$from_paused"
}

go_to_next_pause() {
    echo >&"$to_paused"
    read -r -u "$from_paused"
}

finish_paused() { # STATUS
    local status=0
    echo >&"$to_paused"
    wait "$paused_pid" || status=$?
    assert_eq "$1" "$status" "the job's status"
}
