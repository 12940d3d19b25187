# SPDX-License-Identifier: GPL-3.0-or-later
# --fail-under, and the changed lines of --since and --patch, from diffs as tools really write them.
# shellcheck disable=SC2016,SC2119 # Variables of jq; the helpers need no arguments.

# shellcheck source=tests/e2e/coverage.bash
source "$ROOT/tests/e2e/coverage.bash"

assert_changed() { # EXPECTED ARGUMENT...
    assert_answer "$1" '.files[] | .file as $file | .lines[] | "\($file):\(.line):\(.count)"' \
        coverage "${@:2}"
}

build_and_run() {
    rm -rf build
    build_project
    build/app
}

test_fail_under_compares_exactly() {
    start_checkout
    build_and_run
    assert_status 0 arctally-report coverage --fail-under=line=55.5,branch=50,function=66%
    assert_status 0 arctally-report coverage --fail-under=line=0,branch=0.5%
    assert_status 1 arctally-report coverage --fail-under=55.56 --format=lcov -o app.info
    assert_contains stderr '5 of 9 lines are covered, or 55.55%'
    assert_contains app.info SF:src/sign.c
    assert_status 1 arctally-report coverage --fail-under='line=1, branch=51'
    assert_contains stderr '1 of 2 branches'
    for list in line=101 line= blocks=1 -1 '' line=8O 0.8 branch=.6; do
        assert_status 2 arctally-report coverage --fail-under="$list"
    done
}

# A rename with an edit, a deleted file, a quoted name with CRLF and no final newline, and a source
# that is not built.
make_change() {
    start_checkout
    echo 'int old(void) { return 0; }' >src/old.c
    git add src
    git commit -qm Old
    git tag -f start >/dev/null
    git checkout -qb topic
    git rm -q src/old.c
    git mv src/sign.c 'src/new sign.c'
    sed -i 's/return -1/return -2/; s/return 1/return 2/' 'src/new sign.c'
    printf 'int odd(void)\r\n{\r\n    return 1;\r\n}' >'src/é"x.c'
    echo 'int main(void) { return 0; }' >tool.c
    echo '-- a/notes' >notes.txt
    git add .
    git commit -qm Change
    build_and_run
}

readonly CHANGED='src/new sign.c:4:0 src/new sign.c:5:1 src/é"x.c:1:0 src/é"x.c:3:0'

test_since_is_as_a_pull_request_shows_it() {
    make_change
    git checkout -q main
    sed -i 's/2 - 2/3 - 3/' src/main.c
    git commit -qam Meanwhile
    git checkout -q topic
    git config diff.noprefix true
    git config color.ui always
    git config diff.renames false
    assert_changed "$CHANGED" --since=main
    assert_answer tool.c '.unmeasured[]' coverage --since=main
    cd build || return
    assert_status 1 arctally-report coverage --since=main --fail-under=line=26
    assert_contains stderr '1 of 4 changed lines'
    assert_matches stdout '^  tool.c$'
    assert_status 0 arctally-report coverage --since=HEAD --fail-under=line=100
    assert_contains stdout 'No changed line'
    assert_status 1 arctally-report coverage --since=nowhere
    assert_contains stderr "'nowhere'"
}

test_since_sees_what_is_not_committed() {
    start_checkout
    sed -i 's/return 1/return 2/' src/sign.c
    echo 'int fresh(void) { return 0; }' >src/fresh.c
    build_and_run
    assert_changed 'src/fresh.c:1:0 src/sign.c:5:1' --since=start
    sed -i 's/return -1/return -2/' src/sign.c
    assert_status 1 arctally-report coverage --since=start --fail-under=line=0
    assert_contains stderr 'was not compiled again'
}

test_since_in_a_copy_of_the_checkout() {
    mkdir first
    (cd first && start_checkout && sed -i 's/return 1/return 2/' src/sign.c && build_and_run)
    cp -a first second
    git -C first commit -qam 'The change'
    cd second || return
    assert_status 1 arctally-report coverage --since=HEAD --fail-under=100
    assert_contains stderr 'give --remap'
    assert_changed src/sign.c:5:1 --since=HEAD --remap="${PWD%/*}/first=$PWD"
}

test_patches_from_git() {
    local options
    make_change
    for options in '' -U0 -U50 --no-prefix --patch-with-stat '--src-prefix=old/ --dst-prefix=new/'; do
        # shellcheck disable=SC2086 # Some are two options.
        git diff $options start >change.patch
        assert_changed "$CHANGED" --patch=change.patch
    done
    git -c core.quotepath=false diff start | assert_changed "$CHANGED" --patch=-
    { printf '\357\273\277' && git diff start; } | sed 's/$/\r/' >windows.patch
    assert_changed "$CHANGED" --patch=windows.patch
    git diff start | sed 's/^ $//' | head -c -1 >mailed.patch
    assert_changed "$CHANGED" --patch=mailed.patch
    git diff start | sed 's/$/  /' >pasted.patch
    assert_changed "$CHANGED" --patch=pasted.patch
}

test_a_series_of_commits() {
    start_checkout
    sed -i 's/return 1/return 2/' src/sign.c
    git commit -qam First
    sed -i '1i/* moved down */' src/sign.c
    git commit -qam Second
    build_and_run
    git format-patch --stdout start >series.patch
    assert_changed src/sign.c:6:1 --patch=series.patch
}

test_patches_from_diff() {
    mkdir new
    cd new || return
    start_checkout
    cp -r . ../old
    sed -i 's/return 1/return 2/' src/sign.c
    echo 'int fresh(void) { return 0; }' >'src/fresh one.c'
    assert_status 1 env -C .. diff -Nru old new
    mv stdout ../tree.patch
    build_and_run
    assert_changed 'src/fresh one.c:1:0 src/sign.c:5:1' --patch=../tree.patch
    cp ../old/src/sign.c src/sign.c.orig
    assert_status 1 diff -u src/sign.c.orig src/sign.c
    assert_changed src/sign.c:5:1 --patch=stdout
    mv .git ../git
    assert_changed 'src/fresh one.c:1:0 src/sign.c:5:1' --root=. --patch=../tree.patch
}

refuses_patch() { # MESSAGE
    cat >bad.patch
    assert_status 1 arctally-report coverage --patch=bad.patch
    assert_contains stderr "$1"
}

test_bad_patches_are_refused() {
    start_checkout
    sed -i 's/return 1/return 2/' src/sign.c
    build_and_run
    git diff | head -n -2 | refuses_patch 'the hunk has other lines than its heading says'
    git diff -R | refuses_patch 'src/sign.c:5: the patch has another line here'
    git diff --color | refuses_patch 'no unified diff'
    git diff | iconv -t UTF-16 | refuses_patch UTF-16
    git diff | tr '\n' '\r' | refuses_patch 'CR alone'
    git diff --relative=src | refuses_patch 'nor any other source that the patch changes exists'
    assert_status 0 arctally-report coverage --patch=- </dev/null
    assert_contains stderr 'the patch is empty'
    git diff --stat | refuses_patch 'no unified diff'
    assert_status 1 arctally-report coverage --patch=absent
    assert_contains stderr 'absent: cannot read'
    assert_status 2 arctally-report coverage --patch=bad.patch --since=start
}
