# SPDX-License-Identifier: GPL-3.0-or-later
# The counts of `arctally-report coverage`: lines as gcov has them, and branches as they are written.
# shellcheck disable=SC2119 # The helpers need no arguments.

# shellcheck source=tests/e2e/coverage.bash
source "$ROOT/tests/e2e/coverage.bash"
# shellcheck source=tests/e2e/oracle.bash
source "$ROOT/tests/e2e/oracle.bash"

test_table_with_no_argument() {
    start_checkout
    echo 'int idle(void) { return 0; }' >src/idle.c
    build_project
    rm build/idle.o
    arctally gcc --coverage build/*.o -o build/app
    build/app
    cat >expected <<'END'
file                lines    functions     branches   missed lines
src/idle.c     0/1   0.0%   0/1   0.0%   0/0      -   1
src/main.c     2/2 100.0%   1/1 100.0%   0/0      -
src/sign.c     3/7  42.9%   1/2  50.0%   1/2  50.0%   4, 8-12
total         5/10  50.0%   2/4  50.0%   1/2  50.0%
END
    assert_status 0 arctally-report coverage
    assert_same expected stdout
    assert_empty stderr
    cd build || return
    assert_status 0 env PATH=/nowhere "$BUILD/bin/arctally-report" coverage
    assert_same ../expected stdout
}

equals_gcov() { # NAME FLAG...
    local conditions=()
    [[ $1 != sieve ]] || need_fortran
    (($(gcc_major) < 14)) || conditions=(-fcondition-coverage)
    on_both build "$@" --coverage "${conditions[@]}"
    on_both run_program
    against_gcov stock
    against_gcov tally
    cd tally || return
    rm ./*.gcda
    ARCTALLY_DIR=../spool run_program
    arctally-merge -q -o ../all.dpi ../spool
    arctally-merge -q ../spool
    against_gcov . ../spool
    against_gcov . ../all.dpi
}

programs=(conditions exceptions inline)
! is_full_run || programs+=(attributes coroutines exit goto locals loops setjmp sieve script json)
for program in "${programs[@]}"; do
    for level in -O0 -O2; do
        define_test "equals_gcov_$program$level" equals_gcov "$program" "$level"
    done
done
define_test equals_gcov_fortran equals_gcov sieve -O0

# Where a block changes its file and keeps its line number, the .gcno names the file alone.
test_equals_gcov_when_two_files_have_one_line_number() {
    printf '\n\n%s\n' 'static inline __attribute__((always_inline)) void mark(void) { sink = 1; }' >mark.h
    printf '%s\n' 'volatile int sink;' '#include "mark.h"' \
        'int main(int argc, char **argv) { mark(); if (argc > 1) sink = 2; return 0; }' >app.c
    arctally gcc --coverage app.c -o app
    ARCTALLY_DIR=spool ./app
    arctally-merge -q spool
    against_gcov . spool
}

branches_by_line() { # INPUT...
    arctally-report coverage --format=json "$@" | jq -r '.files[].lines[] | select(.branches)
        | (.branches | flatten) as $all | "\(.line) \($all | map(select(. > 0)) | length)/\($all | length)"'
}

has_written_branches() { # DRIVER FILE FLAG...
    cp "$DATA/coverage/$2" .
    grep -nE '// [0-9]+/[0-9]+$' "$2" | sed -E 's|:.*//||' >expected
    arctally "$1" --coverage "${@:3}" "$2" -o app
    ./app
    branches_by_line . >found 2>stderr
    assert_same expected found
    assert_empty stderr
    rm ./*.gcda ./*.gcno
    into spool ./app
    branches_by_line spool >found
    assert_same expected found
}

define_test written_branches_of_c has_written_branches gcc decisions.c
define_test written_branches_of_cxx has_written_branches g++ decisions.cc -std=c++20
define_test written_branches_on_other_gcc on_other_gcc has_written_branches g++ decisions.cc -std=c++20

test_optimised_code_has_no_branch_that_was_not_written() {
    cp "$DATA/coverage/decisions.cc" .
    arctally g++ --coverage -O2 -std=c++20 decisions.cc -o app
    ./app
    grep -nE '// [0-9]+/[0-9]+$' decisions.cc | cut -d : -f 1 | sort >written
    branches_by_line . | cut -d ' ' -f 1 | sort >found
    assert_eq '' "$(comm -13 written found)" 'lines with unwritten branches'
    assert_between 5 "$(wc -l <written)" "$(wc -l <found)" 'lines with branches'
}

# gcov lists only the first and the last line of a coroutine.
test_the_body_of_a_coroutine_is_counted() {
    local compiler
    cp "$DATA/coverage/generator.cc" .
    for compiler in 'arctally g++' g++; do
        rm -f ./*.gcda
        $compiler --coverage -std=c++20 generator.cc -o app
        ./app
        assert_answer '36:4 37:3 38:0' \
            '.files[].lines[] | select(.line >= 36 and .line <= 38) | "\(.line):\(.count)"' coverage
        assert_answer '' '.files[].functions[].symbol | select(test("actor"))' coverage
        against_gcov .
    done
}

test_stock_objects_say_that_their_branches_are_a_guess() {
    write_project
    COMPILER=gcc build_project
    build/app
    assert_status 0 arctally-report coverage
    assert_contains stderr 'sign.c: the input cannot tell written decisions'
    assert_status 0 arctally-report coverage --branches=gcc
    assert_empty stderr
}

test_conditions() {
    write_project
    if (($(gcc_major) < 14)); then
        build_project
        assert_status 1 arctally-report coverage --fail-under=condition=1
        assert_contains stderr -fcondition-coverage
        return
    fi
    build_project build -fcondition-coverage
    build/app
    assert_status 0 arctally-report coverage --fail-under=condition=50
    assert_matches stdout '^file .* conditions '
    assert_answer '{"terms":1,"never_true":[0],"never_false":[]}' '.files[].lines[].conditions[]?' coverage
}
