# SPDX-License-Identifier: GPL-3.0-or-later
# The recipes of docs/moving.md, and the commands in its tables.
source "$ROOT/tests/e2e/package.bash"

test_from_libgcov() {
    copy_project
    follow moving 'From libgcov'
    assert_matches hot.c.gcov '^ *200000:.*sink\+\+'
}

follow_for_pgo() { # HEADING
    copy_project
    follow moving "$1"
    assert_optimised app
}

define_test from_clang follow_for_pgo 'From clang'
define_test from_intel follow_for_pgo "From Intel's classic compilers"

test_commands_in_the_tables() {
    local command input commands
    copy_project
    arctally gcc --coverage -pthread app.c hot.c -o app
    ARCTALLY_DIR=DIR ./app
    for input in A B FILE.dpi NAME.dpi; do
        arctally-merge -o "$input" DIR
    done
    cp FILE.dpi FILE

    # shellcheck disable=SC2016 # Markdown's quotes.
    mapfile -t commands < <(grep '^|' "$ROOT/docs/moving.md" | grep -oP '`\Karctally-\w+ [^`]* ?[A-Z][^`]*')
    assert_between 9 99 "${#commands[@]}" commands
    for command in "${commands[@]}"; do
        rm -rf OUT
        assert_status 0 bash -c "$command"
    done
}
