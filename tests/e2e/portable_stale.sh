# SPDX-License-Identifier: GPL-3.0-or-later
# -fprofile-use=FILE.dpi on code that has changed, judged by GCC's own dump of the counts.
source "$ROOT/tests/e2e/portable.bash"

assert_counts_after() { # 'OFTEN SELDOM LOOPING' FLAG...
    train_sorter app
    build_sorter "${@:2}"
    assert_eq "$1" "$(counts_of often seldom looping)"
}

define_test unchanged assert_counts_after '90000 10000 150000'
for edit in NEW_STATEMENT NEW_BRANCH REMOVED_BRANCH SWAPPED_ARMS MOVED RENAMED WRAPPED EXTRACTED; do
    define_test "${edit,,}" assert_counts_after '90000 10000 150000' "-D$edit"
done
define_test moved_and_renamed assert_counts_after '90000 10000 150000' -DMOVED -DRENAMED
define_test moved_and_edited assert_counts_after '90000 10000 150000' -DMOVED -DNEW_BRANCH
define_test renamed_and_edited assert_counts_after '90000 10000 150000' -DRENAMED -DREMOVED_BRANCH
# The test is as often true as it was, so now the other arm is the hot one.
define_test reversed_test assert_counts_after '10000 90000 150000' -DREVERSED_TEST

test_new_code_is_not_cold() {
    train_sorter app
    build_sorter -DNEW_BRANCH
    assert_between 1000 150000 "$(counts_of added)" 'count of the new branches'
    build_sorter -DNEW_FUNCTION -DONCE -ffunction-sections
    assert_eq guessed "$(counts_of added)"
    assert_matches <(objdump -h release/sorter.o) '\.text\.(startup\.)?polish'
    # With 100000 calls, GCC's guess for its loop becomes a count.
    build_sorter -DNEW_FUNCTION -ffunction-sections
    assert_between 200000 10000000 "$(counts_of added)" 'count of the new loop'
    assert_contains <(objdump -h release/sorter.o) .text.hot.polish
}

test_a_function_that_never_ran_is_cold_until_new_code_calls_it() {
    train_sorter app
    build_sorter -ffunction-sections
    assert_contains <(objdump -h release/sorter.o) .text.unlikely.report_error
    build_sorter -ffunction-sections -DNEW_CALL
    assert_matches <(objdump -h release/sorter.o) '\.text\.(hot\.)?report_error'
}

test_a_public_function_that_never_ran_is_cold_only_while_its_file_is_unchanged() {
    train_sorter app
    build_sorter -ffunction-sections -DNEW_BRANCH
    assert_contains <(objdump -h release/marks.o) .text.unlikely.never
    build_sorter -ffunction-sections -DNEW_BRANCH -DMOVED
    assert_contains <(objdump -h release/marks.o) .text.never
}

test_a_blank_line_leaves_a_file_unchanged() {
    echo 'volatile int line; void unused(int n) { line = n; }
        int main(void) { line = __LINE__; }' >lines.c
    arctally gcc -O2 -fprofile-generate lines.c -o lines
    ./lines
    arctally-merge --portable -o app.dpi .
    sed -i '1s/^/\n/' lines.c
    mkdir release
    arctally gcc -O2 -fprofile-use=app.dpi -ffunction-sections -c lines.c -o release/lines.o
    assert_eq 1 "$(stale_fact functions_matched)"
    assert_contains <(objdump -h release/lines.o) .text.unlikely.unused
}

assert_values_are_used() { # FLAG...
    build_sorter -fdump-tree-optimized "$@"
    assert_matches dump 'div.mod by constant 7'
    assert_matches dump 'single value 24 stringop'
    assert_matches release/sorter.c.*.optimized 'if .* == twice'
}

test_value_profiles_outlive_an_edit() {
    train_sorter app
    assert_values_are_used -DNEW_BRANCH
}

# GCC copies the call for the usual size, which no longer fits the buffer.
test_an_outdated_size_brings_no_warning() {
    train_sorter app
    build_sorter -DSMALLER_BUFFER
    build_sorter -DSMALLER_BUFFER -D_FORTIFY_SOURCE=2 -O3
}

test_a_profile_serves_another_gcc() {
    train_sorter app
    use_gcc "$(other_gcc)"
    build_sorter
    assert_eq '90000 10000 150000' "$(counts_of often seldom looping)"
    assert_values_are_used
}

test_a_profile_of_another_program_changes_nothing() {
    arctally gcc -O2 -fprofile-generate "$DATA/flow/loops.c" -o other
    ./other
    arctally-merge --portable -o app.dpi .
    build_sorter
    assert_eq 'guessed guessed' "$(counts_of often seldom)"
}

test_releases_are_merged_with_weights() {
    train_sorter old
    train_sorter new -DNEW_BRANCH -DSWAPPED_ARMS
    arctally-merge --portable -o app.dpi -w 1,3 old.dpi new.dpi
    build_sorter -DNEW_BRANCH -DSWAPPED_ARMS
    assert_eq '360000 40000' "$(counts_of often seldom)"
    arctally-merge --portable -o folders.dpi -w 1,3 old new
    cmp app.dpi folders.dpi
}

# write_long_function BRANCHES FIRST-NUMBER: two blocks for each branch.
write_long_function() {
    awk -v count="$1" -v first="$2" 'BEGIN {
        print "volatile int in, out; __attribute__((noipa)) void mark(void) {}"
        print "int main(void) { mark();"
        for (i = first; i < count; i++) print "if (in == " i ") out = " i ";"
        print "return 0; }" }' >long.c
}

test_matching_has_a_size_limit() {
    local branches expected
    for branches in 300:1 10100:0; do
        expected=${branches#*:}
        rm -f ./*.gcda
        write_long_function "${branches%:*}" 0
        arctally gcc -O0 -fprofile-generate long.c -o long
        ./long
        arctally-merge --portable -o app.dpi .
        write_long_function "${branches%:*}" 1
        mkdir -p release
        arctally gcc -O0 -Werror -fprofile-use=app.dpi -c long.c -o release/long.o
        assert_eq "$expected $((1 - expected))" \
            "$(stale_fact functions_matched) $(stale_fact functions_estimated)"
    done
}
