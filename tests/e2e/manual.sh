# SPDX-License-Identifier: GPL-3.0-or-later
# The examples of the README and of the commands' pages, as they stand there.
source "$ROOT/tests/e2e/package.bash"

# The examples' program is one file.
write_app() {
    cat "$DATA"/project/{app,hot}.c >app.c
}

train_into_spool() {
    write_app
    arctally gcc -O2 -fprofile-generate -ftest-coverage app.c -o app
    ARCTALLY_DIR=spool ./app
}

assert_runs() { # N
    assert_eq "$1" "$(runs_of app.gcda)" runs
    assert_lacks output 'warning|error'
}

test_readme() {
    write_app
    follow ../README 'Try it' 2
    assert_runs 1
    follow ../README 'Try it' 3
    assert_runs 2
}

test_pgo() {
    write_app
    git init --quiet
    follow pgo Train
    follow pgo Commit
    assert_contains <(git ls-files) app.dpi
    sed -i 's/^        hot();/        if (i >= 0) hot();/; s/sink++/sink += 2/' app.c
    follow pgo Build
    assert_contains output 'built with app.dpi'
    cp app.dpi old.dpi
    recipe pgo 'When to train again' sh | sed 's/=90/=50/' | bash -e >output
    assert_matches output 'matched functions +[12]'
    follow pgo 'When to train again' 2
    assert_contains <(arctally-dump mixed.dpi) runs=4
}

test_launcher() {
    write_app
    echo 'all: app.o' >Makefile
    recipe launcher '' sh | head -n -1 | bash -e 2>&1 | tee output
    assert_runs 1
    recipe launcher '' sh | tail -n 1 | bash -e
    assert_contains <(nm app.o) __arctally
    follow launcher 'Without the launcher'
    ./a.out
    assert_eq 1 "$(runs_of a-app.gcda)" runs
}

test_leftovers() {
    echo 'volatile int sink; int main(void) { for (;;) sink++; }' >app.c
    follow leftovers ''
    assert_matches output ' main\b'
    assert_runs 1
    assert_absent arctally-*
}

test_threads() {
    write_app
    follow threads ''
    assert_calls 200000 hot app.gcda
}

test_spool() {
    train_into_spool
    follow spool ''
    assert_runs 2
}

test_merge() {
    local run
    train_into_spool
    ARCTALLY_DIR=old ./app
    arctally-merge -o old.dpi old
    for run in run1 run2 run3; do
        GCOV_PREFIX=$run ./app
    done
    follow merge ''
    assert_eq 3 "$(runs_of "sum$PWD/app.gcda")" runs
    assert_matches <(arctally-dump all.dpi) runs=2
}

test_dump() {
    train_into_spool
    arctally-merge spool
    arctally-merge -o all.dpi spool
    arctally-merge -o build spool
    follow dump ''
    assert_contains output OBJECT_SUMMARY
    assert_contains output "\"$HOSTNAME\""
}

test_report() {
    write_app
    follow report ''
    assert_contains report.html 'arctally report'
    arctally-merge -o training.dpi spool
    arctally-merge -w 3 -o production.dpi spool
    follow report diff
    assert_contains output 100.0%
    follow report callgrind
    assert_contains output app.c:work
}
