# SPDX-License-Identifier: GPL-3.0-or-later
# What every test file can use: ways to define, end and check a test. Expected values come first.

# define_test NAME COMMAND...: makes test_NAME, for tests that differ only in their arguments.
define_test() {
    eval "test_${1//[^[:alnum:]_]/_}() { $(printf '%q ' "${@:2}"); }"
}

# time_limit SECONDS: at a file's top, replaces the limit for each of its tests.
time_limit() {
    # shellcheck disable=SC2034 # Read by the harness.
    time_limit_seconds=$1
}

# True under `make check-full`.
is_full_run() {
    [[ ${FULL-} ]]
}

# Ends the test. The shell would take no notice of a failure inside "$(...)", <(...) or a background
# job, so from there a signal ends the test's main shell.
fail() {
    local frame
    trap - ERR
    echo "$*" >&2
    for ((frame = 1; frame < ${#FUNCNAME[@]} - 1; frame++)); do
        echo "  in ${FUNCNAME[frame]}, ${BASH_SOURCE[frame]##*/}:${BASH_LINENO[frame - 1]}" >&2
    done
    ((BASHPID == $$)) || kill -USR1 $$
    exit 1
}

# skip REASON: only for what the machine forbids. A missing package is a failure.
skip() {
    echo "$*" >&2
    exit 77
}

assert_eq() { # EXPECTED ACTUAL [WHAT]
    [[ $1 == "$2" ]] || fail "${3:-value}: expected '$1', got '$2'"
}

assert_between() { # LOW HIGH ACTUAL [WHAT]
    [[ $3 =~ ^-?[0-9]+$ && $3 -ge $1 && $3 -le $2 ]] ||
        fail "${4:-value}: expected $1 to $2, got '$3'"
}

# assert_status STATUS COMMAND...: leaves the command's output in the files stdout and stderr.
# Death by signal N is status 128 + N.
assert_status() {
    local status=0
    "${@:2}" >stdout 2>stderr || status=$?
    ((status == $1)) || fail "expected status $1, got $status from: ${*:2}"$'\n'"$(tail stderr)"
}

assert_contains() { # FILE TEXT
    grep -qF -- "$2" "$1" || fail "$1 lacks '$2':"$'\n'"$(head -n 20 "$1")"
}

assert_matches() { # FILE EXTENDED-REGEX
    grep -qE -- "$2" "$1" || fail "nothing in $1 matches '$2':"$'\n'"$(head -n 20 "$1")"
}

assert_lacks() { # FILE EXTENDED-REGEX
    local status=0
    grep -E -- "$2" "$1" >&2 || status=$?
    ((status != 0)) || fail "$1 should have no match of '$2'"
    ((status == 1)) || fail "cannot search $1 for '$2'"
}

# count_matches FILE EXTENDED-REGEX: prints the number of lines. Unlike grep -c, it succeeds on 0.
count_matches() {
    grep -cE -- "$2" "$1" || (($? == 1))
}

assert_empty() { # FILE
    # A pipe has no size, so this reads it.
    local start
    start=$(head -n 20 -- "$1" | cat -E)
    [[ ! $start ]] || fail "$1 should be empty:"$'\n'"$start"
}

assert_exists() { # PATH
    [[ -e $1 ]] || fail "$1 does not exist"
}

assert_absent() { # PATH
    [[ ! -e $1 && ! -L $1 ]] || fail "$1 should not exist"
}

assert_same() { # EXPECTED-PATH ACTUAL-PATH, files or folders
    local difference
    difference=$(diff -ru -- "$1" "$2") || fail "$(head -n 30 <<<"$difference")"
}
