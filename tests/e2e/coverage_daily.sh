# SPDX-License-Identifier: GPL-3.0-or-later
# Coverage in a build folder that is edited, rebuilt and run again and again, with no clean.

# shellcheck source=tests/e2e/coverage.bash
source "$ROOT/tests/e2e/coverage.bash"

readonly ONCE='1:1 3:1 4:0 5:1 8:0 10:0 12:0' NEVER='1:0 3:0 4:0 5:0 8:0 10:0 12:0'

rebuild_sign() {
    local compiler
    read -ra compiler <<<"${COMPILER:-arctally gcc}"
    (cd build && "${compiler[@]}" --coverage -c "${PWD%/*}/src/sign.c" &&
        "${compiler[@]}" --coverage ./*.o -o app)
}

# edit_and_rebuild SED-SCRIPT LINES-BEFORE-A-RUN LINES-AFTER-IT [SPOOL]
edit_and_rebuild() {
    local inputs=(build) run=(env)
    [[ ! ${4-} ]] || inputs=("$4") run=(into "$4")
    start_checkout
    build_project
    "${run[@]}" build/app
    sed -i "$1" src/sign.c
    assert_status 0 arctally-report coverage "${inputs[@]}"
    assert_contains stderr 'src/sign.c: changed after compilation'

    rebuild_sign
    assert_lines "$2" src/sign.c "${inputs[@]}"
    assert_lines '2:1 4:1' src/main.c "${inputs[@]}"
    "${run[@]}" build/app
    assert_lines "$3" src/sign.c "${inputs[@]}"
    assert_lines '2:2 4:2' src/main.c "${inputs[@]}"
}

with_stock_gcc() {
    COMPILER=gcc "$@"
}

moved=('1i/* new */' '2:0 4:0 5:0 6:0 9:0 11:0 13:0' '2:1 4:1 5:0 6:1 9:0 11:0 13:0')
reversed=('s/< 0/>= 0/' "$NEVER" '1:1 3:1 4:1 5:0 8:0 10:0 12:0')
define_test moved_lines edit_and_rebuild "${moved[@]}"
define_test moved_lines_in_a_spool edit_and_rebuild "${moved[@]}" spool
define_test moved_lines_with_stock_gcc with_stock_gcc edit_and_rebuild "${moved[@]}"
define_test same_flow_graph edit_and_rebuild "${reversed[@]}"
define_test same_flow_graph_in_a_spool edit_and_rebuild "${reversed[@]}" spool

# A compiler cache restores an object without running the plugin, and -frandom-seed fixes GCC's stamp.
test_same_flow_graph_from_a_compiler_cache() {
    start_checkout
    build_project build -frandom-seed=1
    cp -r build cached
    sed -i "${reversed[0]}" src/sign.c
    build_project build -frandom-seed=1
    build/app
    git checkout -q src
    cp cached/* build
    assert_lines "$NEVER" src/sign.c build
    build/app
    assert_lines "$ONCE" src/sign.c build
    assert_lines '2:2 4:2' src/main.c build
}

test_same_flow_graph_in_a_merge() {
    start_checkout
    build_project
    build/app
    sed -i "${reversed[0]}" src/sign.c
    rebuild_sign
    into spool build/app
    arctally-merge -q spool
    assert_lines "${reversed[2]}" src/sign.c build
}

test_a_comment_or_a_new_checkout_changes_nothing() {
    start_checkout
    build_project
    build/app
    sed -i 's|return 1;|& /* Zero too. */|; s/$/\r/' src/sign.c
    assert_lines "$ONCE" src/sign.c 2>stderr
    assert_empty stderr
}

test_an_unchanged_source_that_is_compiled_again_keeps_its_counts_in_a_spool() {
    start_checkout
    build_project
    build/app
    into spool build/app
    rebuild_sign
    assert_lines "$ONCE" src/sign.c spool 2>stderr
    assert_empty stderr
    assert_lines "$NEVER" src/sign.c build 2>stderr
    assert_contains stderr 'sign.gcda: counts from before the last compilation'
}

test_an_edited_header_keeps_the_counts_of_its_users() {
    start_checkout
    printf 'static int twice(int value)\n{\n    return 2 * value;\n}\n' >src/twice.h
    sed -i '1i#include "twice.h"' src/*.c
    sed -i 's/2 \* argc/twice(argc)/' src/main.c
    build_project
    into spool build/app
    sed -i '1i/* new */' src/twice.h
    rebuild_sign
    assert_lines '2:0 4:0' src/twice.h spool 2>stderr
    assert_contains stderr 'src/twice.h: counts of an earlier version'
    assert_lines '3:1 5:1' src/main.c spool
}

test_builds_with_other_flags_and_macros_merge_by_line() {
    start_checkout
    sed -i 's/^    return 1;/#ifdef WIDE\n    if (value > 9)\n        return 2;\n#endif\n&/' src/sign.c
    build_project plain
    build_project wide -DWIDE -g -fPIC
    plain/app negative
    wide/app
    assert_lines '1:2 3:2 4:1 6:1 7:0 9:1 12:0 14:0 16:0' src/sign.c plain wide 2>stderr
    assert_empty stderr
}

test_two_builds_of_one_object_share_a_spool() {
    start_checkout
    sed -i 's/^    return 1;/#ifdef WIDE\n    if (value > 9)\n        return 2;\n#endif\n&/' src/sign.c
    build_project
    into spool build/app negative
    build_project build -DWIDE
    into spool build/app
    assert_lines '1:2 3:2 4:1 6:1 7:0 9:1 12:0 14:0 16:0' src/sign.c spool
    assert_answer '[[1,1]] [[0,1]]' '.files[].lines[].branches // empty' coverage spool
}

test_a_deleted_source_is_left_out() {
    start_checkout
    echo 'int old(void) { return 0; }' >src/old.c
    build_project
    build/app
    rm src/old.c
    assert_files 'src/main.c src/sign.c' 2>stderr
    assert_contains stderr 'src/old.c: sources that no longer exist'
}

test_a_spool_and_its_build_folder_count_once() {
    start_checkout
    build_project
    into build/spool build/app
    assert_lines "$ONCE" src/sign.c
    arctally-merge -q build/spool
    assert_lines "$ONCE" src/sign.c
    arctally-merge -q -o build/all.dpi build/spool
    assert_lines "$ONCE" src/sign.c
    assert_lines "$ONCE" src/sign.c build/all.dpi
}

test_a_killed_test_counts_as_far_as_it_came() {
    local spool
    cat >stuck.c <<'END'
#include <fcntl.h>
volatile int ready, turns, after;
static void commit(void) { after = 9; }
int main(void)
{
    creat("started", 0600);
    while (!ready)
        turns++;
    after = 1;
    if (turns)
        after = 2;
    commit();
    return 0;
}
END
    arctally gcc --coverage stuck.c -o stuck
    for spool in '' spool; do
        rm -f started
        ARCTALLY_DIR=$spool ./stuck &
        until [[ -e started ]]; do sleep 0.05; done
        sleep 0.3
        kill -KILL $!
        assert_status 137 wait $!
        assert_answer '4 6 7 8' '.files[].lines[] | select(.count > 0).line' coverage "${spool:-.}"
    done
}

test_files_of_the_first_release() {
    local input
    for input in all.dpi spool; do
        assert_answer '17 23' '.totals.lines[]' coverage "$DATA/golden/1/$input" 2>stderr
        assert_contains stderr 'cannot tell written decisions'
    done
}

test_a_coverage_build_gets_no_warning_about_pgo() {
    start_checkout
    build_project
    into spool build/app
    assert_answer '' '.warnings[].code' summary spool
}

test_paths_fit_the_checkout_from_any_build_folder() {
    mkdir checkout
    cd checkout || return
    start_checkout
    build_project ../outside "-ffile-prefix-map=$PWD=."
    ../outside/app
    assert_lines "$ONCE" src/sign.c ../outside
    assert_files 'main.c sign.c' --root=src ../outside
    rm -rf .git
    build_project
    assert_files 'main.c sign.c' --root=src build
}

test_bad_input_is_named() {
    assert_status 1 arctally-report coverage
    assert_contains stderr --coverage
    start_checkout
    build_project
    assert_status 0 arctally-report coverage
    assert_contains stderr 'no line has run'
    build/app
    truncate -s -5 build/sign.gcno
    assert_status 1 arctally-report coverage
    assert_contains stderr build/sign.gcno
    assert_files src/main.c --skip-corrupt
    rm build/sign.gcno
    assert_files src/main.c 2>stderr
    assert_contains stderr 'sign.gcda: counts with no .gcno'
}
