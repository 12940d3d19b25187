# SPDX-License-Identifier: GPL-3.0-or-later
# Makes profiles of the program in testsuite-data/merge/, for the tests of the merge and the dump.

# build_with 'COMPILER' [FLAG...]: makes ./app, whose counts go to app-main.gcda and app-work.gcda.
build_with() {
    $1 -O2 -fprofile-generate -ftest-coverage "${@:2}" "$DATA"/merge/{main,work}.c -o app
}

# shellcheck disable=SC2120 # Not every file gives it flags.
build_app() { # [FLAG...]
    build_with 'arctally gcc' "$@"
}

# train LABEL ARGUMENT...: one run into ./spool. Each label has a .dyn of its own.
train() {
    (ARCTALLY_DIR=${SPOOL:-spool} ARCTALLY_LABEL=$1 ./app "${@:2}" || [[ ${*: -1} == kill ]]) \
        2>/dev/null
}

dyn_of() { # LABEL
    grep -rlaF --include='*.dyn' -- "$1" spool
}

# train_tree FOLDER ARGUMENT...: one run, with its .gcda files at the top of that folder.
train_tree() {
    GCOV_PREFIX=$1 GCOV_PREFIX_STRIP=99 setarch -R ./app "${@:2}"
}

# calls_in FUNCTION PROFILE: for a .dpi, a spool or a tree, as stock gcov reads it.
calls_in() {
    rm -rf unpacked
    arctally-merge --quiet --strip=99 -o unpacked "$2"
    cp app-*.gcno unpacked
    calls_of "$1" unpacked/*.gcda
}

assert_hot_in() { # COUNT PROFILE
    assert_eq "$1" "$(calls_in hot "$2")" "calls of hot in $2"
}

assert_delivered() { # COUNT
    assert_calls "$1" hot app-work.gcda
}

flip_bit() { # FILE OFFSET
    local byte
    byte=$(od -An -tu1 -j "$2" -N 1 "$1")
    printf '%b' "\\$(printf %03o $((byte ^ 4)))" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

# Every name and every file's contents below this folder, but for the harness's own.
fingerprint() {
    find . ! -name stdout ! -name stderr \( -type f -exec cksum {} + -o -print \) | sort
}

# assert_refused STATUS TEXT ARGUMENT...: the merge says so, and changes nothing.
assert_refused() {
    local before
    before=$(fingerprint)
    assert_status "$1" arctally-merge "${@:3}"
    assert_contains stderr "$2"
    assert_eq "$before" "$(fingerprint)" "the files after a merge that failed"
}
