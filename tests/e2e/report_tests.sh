# SPDX-License-Identifier: GPL-3.0-or-later
# arctally-report tests: what each test covers, and the tests that a change needs.
# shellcheck disable=SC2119 # in_browser needs no arguments.

# shellcheck source=tests/e2e/coverage.bash
source "$ROOT/tests/e2e/coverage.bash"

readonly ALL='cached_1 cached_2 minus name plus scale zero'

write_calculator() {
    mkdir src
    cat >src/calc.h <<'END'
#define BASE 10
struct point { int x, y; };
int sign(int value);
int scale(int value);
const char *name(int value);
int cached();
constexpr int twice(int value) { return 2 * value; }
END
    cat >src/calc.cc <<'END'
#include "calc.h"
static int factors[] = {1, 2, 3};

int sign(int value)
{
    if (value < 0)
        return -1;
    if (value == 0)
        return 0; // nothing
    return 1;
}

int scale(int value) { return twice(value) * factors[1] * BASE; }

const char *name(int value)
{
    switch (value) {
    case 1:
        return "one";
    case 2:
        return "two words";
    }
    return "many";
}

static int compute() { return 42; }

int cached()
{
    static int answer = compute();
    return answer;
}

int unused() { return 7; }
END
    cat >src/main.cc <<'END'
#include "calc.h"
#include <arctally.h>
#define TEST(label, code) arctally_label(label), (void)(code), arctally_label(nullptr)
static int set_up() { return 5; }
int main()
{
    set_up();
    TEST("minus", sign(-1));
    TEST("zero", sign(0));
    TEST("plus", sign(1) + sign(0));
    TEST("scale", scale(1));
    TEST("name", name(2));
    TEST("cached_1", cached());
    TEST("cached_2", cached());
}
END
}

# record [FLAG...]: commits the calculator, and runs its tests into the folder spool.
record() {
    write_calculator
    git init -q -b main .
    echo Calculator >README
    git add src README
    git -c user.name=Tester -c user.email=tester@example.com commit -qm Start
    arctally g++ --coverage -I"$BUILD/include" "$@" src/*.cc -o app
    into spool ./app
}

assert_tests() { # EXPECTED ARGUMENT...
    assert_status 0 arctally-report tests --format=names "${@:2}"
    assert_eq "$1" "$(paste -sd ' ' stdout)" "tests ${*:2}"
}

# assert_needs EXPECTED FILE SED-SCRIPT [REASON]: by git, and by the patch before and after it is
# applied, from the spool and from a .dpi.
assert_needs() {
    sed -i "$3" "$2"
    git diff >change.patch
    [[ -s change.patch ]] || fail "'$3' changes nothing"
    assert_tests "$1" --patch=change.patch spool
    assert_tests "$1" --since=HEAD spool
    [[ ! ${4-} ]] || assert_contains stderr "$4"
    git checkout -q "$2"
    [[ -e all.dpi ]] || arctally-merge -q -o all.dpi spool
    assert_tests "$1" --patch=change.patch all.dpi
}

test_each_test_covers_what_coverage_gives_its_label() {
    record
    local label expected
    for label in $ALL; do
        expected=$(ask '[.files[].lines[] | select(.count > 0)] | length' \
            coverage --label="$label" --exclude='*/main.cc' spool)
        assert_answer "$expected" ".tests[] | select(.test == \"$label\") | .lines" \
            tests --exclude='*/main.cc' spool
    done
    assert_answer 'minus:1:1 plus:1:1 zero:0:0' \
        '.tests[] | select(.branches > 0) | "\(.test):\(.lines_alone):\(.branches_alone)"' \
        tests --include=src/calc.cc --function=sign spool
}

test_the_body_of_a_coroutine() {
    cp "$DATA/coverage/generator.cc" .
    arctally g++ --coverage -std=c++20 generator.cc -o app
    into spool ARCTALLY_LABEL=three ./app
    assert_tests three --line=generator.cc:37 spool
    assert_tests '' --line=generator.cc:38 spool
    sed 's/i > 9/i > 1/' generator.cc >edited
    assert_status 1 diff -u generator.cc edited
    mv stdout change.patch
    assert_tests three --patch=change.patch spool
}

test_gtest_filter_for_names_from_cmake() {
    local label
    write_project
    build_project
    for label in Few/Sizes.Fit/{1,64} 'Lists.Grow<int>' Lists.Empty Plain.One; do
        into spool ARCTALLY_LABEL="$label" build/app
    done
    assert_eq 'Few/Sizes.Fit/*:Lists.Empty:Lists*:Plain.One' "$(arctally-report tests --format=gtest spool)"
}

test_line_and_function() {
    record
    assert_tests 'plus zero' --line=src/calc.cc:9 spool
    assert_tests 'minus plus zero' --line=calc.cc:6 spool
    assert_tests 'plus zero' --line=calc.cc:9:16 spool
    assert_tests '' --line=calc.cc:19 spool
    assert_tests 'cached_1 cached_2' --function=cached spool
    assert_tests scale --function='twice(int)' spool
    assert_tests name --function=_Z4namei spool
    assert_tests '' --function=set_up spool
    assert_contains stderr 'ran outside any label'
    assert_status 1 arctally-report tests --line=calc.cc:3 spool
    assert_contains stderr 'src/calc.cc:3: this line has no code; the next that has is 4'
    assert_status 1 arctally-report tests --line=other.cc:3 spool
    assert_status 1 arctally-report tests --function=sig spool
    assert_status 2 arctally-report tests --line=calc.cc spool
    assert_status 2 arctally-report tests --line=calc.cc:6 --minimal spool
}

test_minimal() {
    record
    assert_tests 'plus cached_1 name scale minus' --minimal --include='src/calc.*' spool
}

test_changes_that_are_pinned() {
    record
    assert_needs minus src/calc.cc 's/return -1/return -2/'
    assert_needs 'plus zero' src/calc.cc 's/value == 0/value <= 1/'
    assert_needs 'minus plus' src/calc.cc 's/return -1/return -2/; s/return 1;/return 2;/'
    assert_needs scale src/calc.cc 's/factors\[1\]/factors[2]/'
    assert_needs name src/calc.cc 's/two words/two  words/'
    assert_needs '' src/calc.cc 's/"one"/"uno"/'
    assert_needs '' src/calc.cc 's/return 7/return 8/'
    assert_needs '' src/calc.cc 's|// nothing|/* nil */|; 1i// A new line' 'no code has changed'
    assert_needs 'cached_1 cached_2' src/calc.cc 's/return 42/return 43/'
}

test_changes_that_reach_beyond_their_lines() {
    record
    assert_needs name src/calc.cc 's/case 1:/case 3:/'
    assert_needs 'minus plus zero' src/calc.cc 's/return -1;/value++; return -1;/'
    assert_needs 'minus plus zero' src/calc.cc '/return -1/d'
    assert_needs 'minus plus zero' src/calc.cc '/return -1/i\        value++;'
}

test_changes_that_cannot_be_pinned() {
    record
    assert_needs "$ALL" src/calc.h 's/BASE 10/BASE 2/' 'src/calc.h:1: 7 of 7 tests: it changes a macro'
    assert_needs "$ALL" src/calc.h 's/int x/long x/' 'outside the body'
    assert_needs "$ALL" src/calc.h 's/2 \* value/3 * value/' 'evaluated by the compiler'
    assert_needs "$ALL" src/calc.cc 's/1, 2, 3/1, 5, 3/' 'outside the body'
    assert_needs "$ALL" src/calc.cc 's/^int sign(int/int sign(char/' 'outside the body'
    assert_needs "$ALL" src/calc.cc 's/return 7; }/return 7; } int more() { return 8; }/'
    assert_needs "$ALL" src/calc.cc 's|if (value < 0)|/* &|; s|return 1;|*/ &|'
    assert_needs "$ALL" src/main.cc 's/return 5/return 6/' 'outside any label'
    assert_needs "$ALL" README 's/C/c/' 'give --exclude'
    sed -i s/C/c/ README
    assert_tests '' --since=HEAD --exclude=README spool
    touch src/new.h
    assert_tests "$ALL" --since=HEAD --exclude=README spool
}

test_optimised_code_may_have_lost_a_line() {
    mkdir src
    printf 'int answer(void) { return 42; }\nint asks(void) { return answer() > 0; }\n' >src/a.c
    printf 'int answer(void), asks(void);\nint main(int n) { n > 1 ? asks() : answer(); }\n' >src/main.c
    arctally gcc -O2 --coverage src/*.c -o app
    into spool ARCTALLY_LABEL=direct ./app
    into spool ARCTALLY_LABEL=inlined ./app 1
    sed s/42/-1/ src/a.c | diff -u src/a.c - >change.patch || true
    assert_tests 'direct inlined' --patch=change.patch spool
}

test_what_a_statement_leaves_for_later_tests() {
    mkdir src
    printf '%s\n' 'static int made;' 'int get(void)' '{' 'if (!made)' 'made = 42;' 'return made;' '}' \
        '#include <arctally.h>' \
        'int main(void) { arctally_label("first"), get(), arctally_label("later"), get(); }' >src/a.c
    arctally gcc --coverage -I"$BUILD/include" src/a.c -o app
    into spool ./app
    sed s/42/43/ src/a.c | diff -u src/a.c - >change.patch || true
    assert_tests 'first later' --patch=change.patch spool
}

test_a_change_of_data_spares_other_programs() {
    record
    echo 'int main(void) {}' >src/other.c
    arctally gcc --coverage src/other.c -o other
    into spool ARCTALLY_LABEL=other ./other
    rm src/other.c
    sed -i 's/1, 2, 3/1, 5, 3/' src/calc.cc
    assert_tests "$ALL" --since=HEAD spool
    assert_status 0 arctally-report tests --since=HEAD --format=gtest spool
    assert_eq '*-other' "$(<stdout)"
    assert_status 0 arctally-report tests --since=HEAD --format=ctest spool
    assert_eq . "$(<stdout)"
}

test_sources_that_moved_on_since_the_recording() {
    record
    sed -i '1i// Moves every line.' src/calc.cc
    git -c user.name=Tester -c user.email=tester@example.com commit -qam Move
    assert_tests "$ALL" --since=HEAD spool
    sed -i 's/return -1/return -2/' src/calc.cc
    assert_tests "$ALL" --since=HEAD spool
    assert_contains stderr 'recorded from another version'
    assert_tests minus --since=HEAD~ spool
    arctally g++ --coverage -I"$BUILD/include" src/*.cc -o app
    into spool ./app
    assert_tests minus --since=HEAD spool
}

test_another_checkout() {
    mkdir nightly
    (cd nightly && record && arctally-merge -q -o ../all.dpi spool)
    git clone -q nightly branch
    local old=$PWD/nightly
    cd branch || exit
    sed -i 's/return -1/return -2/' src/calc.cc
    assert_status 1 arctally-report tests --since=HEAD ../all.dpi
    assert_contains stderr 'give --remap'
    assert_tests minus --since=HEAD --remap="$old=$PWD" ../all.dpi
}

test_crlf_and_a_byte_order_mark() {
    record
    sed -i 's/$/\r/; 1s/^/\xef\xbb\xbf/' src/calc.cc
    git -c user.name=Tester -c user.email=tester@example.com commit -qam 'Save on Windows'
    assert_needs minus src/calc.cc 's/return -1/return -2/'
}

test_a_dpi_keeps_the_labels() {
    record
    arctally-report tests --format=csv spool >spool.csv
    arctally-merge -q -o first.dpi spool
    arctally-merge -q -o again.dpi first.dpi
    rm -r spool
    arctally-dump --check again.dpi
    arctally-report tests --format=csv again.dpi >dpi.csv
    assert_same spool.csv dpi.csv
}

test_a_dpi_for_pgo_keeps_them_on_request() {
    record -fprofile-generate
    arctally-merge -q -o plain.dpi spool
    assert_status 1 arctally-report tests plain.dpi
    assert_contains stderr --keep-labels
    arctally-merge -q --keep-labels -o kept.dpi spool
    assert_tests minus --line=calc.cc:7 kept.dpi
}

test_a_filter_that_is_too_long_takes_more() {
    local steps=() number
    for number in {1000..4999}; do
        steps+=("@Suite.test_$number" a1)
    done
    arctally gcc --coverage -I"$BUILD/include" "$DATA/labels/steps.c" -o steps
    into spool ./steps "${steps[@]}" @Other.test
    printf 'add_test(%s true)\n' Suite.test_{1000,4999} Other.test >CTestTestfile.cmake
    assert_status 0 arctally-report tests --function=alpha --format=ctest spool
    assert_contains stderr 'would be too long'
    ctest -N -R "$(<stdout)" >listed
    assert_contains listed 'Total Tests: 2'
}

test_the_page() {
    record
    arctally-report html -o page.html spool
    in_browser <<'END'
from browser import Browser

with Browser("page.html") as page:
    page.click("#view-coverage a", "calc.cc")
    page.click("#view-coverage .line[data-line='9']")
    assert page.texts("#view-coverage .line-tests a") == ["plus", "zero"], page.texts(".line-tests")
    assert page.texts("#view-coverage .line[data-line='6'] .tests") == ["3"]
    page.click("#view-coverage .line-tests a", "zero")
    covered = page.texts("#view-coverage .line:is(.covered, .partial) .number")
    assert covered == ["4", "6", "8", "9"], covered
    page.click("#view-coverage a", "All files")
    assert page.texts("#view-coverage tbody tr:first-child .fraction")[0].startswith("5/")
    page.fill("#view-coverage .test-chooser input", "minus")
    page.click("#view-coverage a", "calc.cc")
    covered = page.texts("#view-coverage .line:is(.covered, .partial) .number")
    assert covered == ["4", "6", "7"], covered
END
}
