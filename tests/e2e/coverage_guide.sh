# SPDX-License-Identifier: GPL-3.0-or-later
# The recipes of docs/coverage.md, as they stand there.

source "$ROOT/tests/e2e/package.bash"

# A checkout that has one commit more than origin/main, with a function that never runs.
start_pull_request() {
    copy_project
    git init -q -b main .
    git config user.name Tester
    git config user.email tester@example.com
    git add .
    git commit -qm Start
    git update-ref refs/remotes/origin/main HEAD
    echo 'int untested(void) { return 1; }' >>hot.c
    git commit -qam Change
}

# The scripts of a page's YAML are its blocks of literal text.
scripts_of() { # HEADING
    recipe coverage "$1" yaml | awk '!/^     / { copying = 0 } copying; /\|$/ { copying = 1 }'
}

test_first_report_and_gate() {
    start_pull_request
    sed -i '$a#include "hot.c"' app.c
    follow coverage ''
    assert_matches output '^hot.c .*%'
    assert_exists coverage.html
    assert_status 1 bash -ec "$(recipe coverage 'A gate' sh)"
    assert_contains stderr '0 of 1 changed lines'
}

test_github() {
    start_pull_request
    assert_status 1 env GITHUB_STEP_SUMMARY=summary GITHUB_BASE_REF=main bash -ec "$(scripts_of 'GitHub Actions')"
    assert_contains stderr '0 of 1 changed lines'
    assert_eq 2 "$(count_matches summary '^### Coverage')" reports
    assert_exists coverage.html
}

test_gitlab() {
    local pattern
    start_pull_request
    assert_status 1 env CI_MERGE_REQUEST_DIFF_BASE_SHA="$(git rev-parse origin/main)" \
        bash -ec "$(scripts_of 'GitLab CI')"
    assert_contains stderr '0 of 1 changed lines'
    assert_contains coverage.xml 'filename="hot.c"'
    pattern=$(recipe coverage 'GitLab CI' yaml | sed -n "s|.*coverage: '/\(.*\)/'|\1|p")
    assert_eq 1 "$(grep -cP "$pattern" stdout)" totals
}

test_cmake_target() {
    local spool
    use_installation "$PWD/a prefix"
    mkdir 'a project'
    cd 'a project' || return
    start_pull_request
    recipe coverage 'With CMake' cmake >>CMakeLists.txt
    follow coverage 'With CMake'
    assert_matches output '^app.c .*%'
    assert_exists build/coverage.html
    assert_contains build/coverage.xml 'filename="app.c"'

    cmake -B build -DARCTALLY_FAIL_UNDER=100 -DARCTALLY_COVERAGE_OPTIONS='--exclude=app.c;--no-markers'
    assert_status 2 cmake --build build --target coverage
    assert_contains stderr 'asks for 100%'
    assert_lacks build/coverage.info app.c
    assert_contains build/coverage.info FNDA:200000,hot

    echo 'add_custom_target(coverage)' >>CMakeLists.txt
    cmake -B build -DARCTALLY_FAIL_UNDER=
    cmake --build build --target arctally-coverage

    # Labelled tests start afresh too, wherever their spool is.
    cp CMakeLists.txt unlabelled
    for spool in '' 'SPOOL ../elsewhere'; do
        { cat unlabelled && echo "arctally_label_tests($spool)"; } >CMakeLists.txt
        cmake -B build
        assert_status 0 cmake --build build --target arctally-coverage
        assert_lacks stderr Warning
        assert_contains build/coverage.info FNDA:200000,hot
    done
}
