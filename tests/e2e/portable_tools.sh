# SPDX-License-Identifier: GPL-3.0-or-later
# What arctally-merge, arctally-report, arctally-doctor and arctally-dump do with a committed profile.
source "$ROOT/tests/e2e/portable.bash"

# Each checkout is trained in another way, under other names, and gives the same file.
test_the_same_counts_give_the_same_bytes() {
    mkdir -p one/src 'two words/deep/build'
    cp "$DATA"/stale/* one/src
    cp "$DATA"/stale/* 'two words/deep'
    (cd one && arctally gcc -O2 -fprofile-generate src/{sorter,marks}.c -o first && ./first)
    cd 'two words/deep/build' || exit
    arctally gcc -O2 -g -fprofile-generate -c "$PWD/../marks.c" -o a.c.o
    arctally gcc -O2 -g -fprofile-generate -c "$PWD/../sorter.c" -o b.c.o
    arctally gcc -fprofile-generate b.c.o a.c.o -o second
    ARCTALLY_DIR=$HOME/spool ARCTALLY_LABEL=secret ./second
    cd "$HOME" || exit

    arctally-merge --portable -o one.dpi one
    arctally-merge --portable -o two.dpi spool
    cmp one.dpi two.dpi
    arctally-merge -o whole.dpi spool
    arctally-merge --portable -o three.dpi spool whole.dpi
    cmp one.dpi three.dpi
    arctally-merge --portable -o four.dpi one.dpi
    cmp one.dpi four.dpi
}

test_training_again_replaces_the_committed_profile() {
    arctally gcc -O2 -fprofile-generate "${SORTER[@]}" -o sorter
    ./sorter
    arctally-merge --portable -o app.dpi .
    cp app.dpi earlier.dpi
    arctally-merge --portable -o app.dpi .
    cmp app.dpi earlier.dpi
    arctally-report summary . >/dev/null
    arctally-dump --check .
}

test_sources_of_one_name_are_told_apart() {
    local folder
    for folder in left:3 right:5; do
        mkdir -p "src/${folder%:*}"
        echo "void mark(void); static __attribute__((noinline)) void work(int n) {
            while (n--) mark(); } void ${folder%:*}(int n) { work(n * ${folder#*:}); }" \
            >"src/${folder%:*}/util.c"
    done
    echo 'void left(int), right(int); void mark(void) {} int main(void) { left(9); right(9); }' \
        >src/main.c
    arctally gcc -O2 -fprofile-generate -c src/left/util.c -o left.o
    arctally gcc -O2 -fprofile-generate -c src/right/util.c -o right.o
    arctally gcc -O2 -fprofile-generate src/main.c left.o right.o
    ./a.out
    arctally-merge --portable -o app.dpi .
    mv src moved
    for folder in left:27 right:45; do
        arctally gcc -O2 -fprofile-use=app.dpi -fdump-ipa-profile-details-blocks=dump \
            -c "moved/${folder%:*}/util.c"
        assert_eq "${folder#*:}" "$(counts_of mark)"
    done
}

test_gcda_files_of_stock_gcc_are_refused_without_a_gcno() {
    gcc -O2 -fprofile-generate "${SORTER[@]}" -o sorter
    ./sorter
    assert_status 1 arctally-merge --portable -o app.dpi .
    assert_contains stderr "arctally gcc -fprofile-generate"
    assert_absent app.dpi
}

# A .gcno has no hashes of blocks, so only a function with the same graph gets counts.
assert_gcno_gives_the_names() { # COMMAND...
    "$@" -O2 "${SORTER[@]}" -o sorter
    ./sorter
    arctally-merge --portable -o app.dpi .
    build_sorter
    assert_eq '90000 10000 150000' "$(counts_of often seldom looping)"
    assert_eq '0 0' "$(stale_fact functions_matched) $(stale_fact functions_estimated)"
    build_sorter -DNEW_BRANCH
    assert_eq 'guessed 2' "$(counts_of often) $(stale_fact functions_estimated)"

    gcc -O2 --coverage -DNEW_BRANCH -c "${SORTER[0]}" -o later.o
    mv later.gcno sorter-sorter.gcno
    assert_status 0 arctally-merge --portable -o app.dpi .
    assert_contains stderr 'sorter-sorter.gcda: left out (1 in all)'
}

define_test gcno_of_stock_gcc assert_gcno_gives_the_names gcc -fprofile-generate -ftest-coverage
define_test gcno_of_a_coverage_build assert_gcno_gives_the_names arctally gcc --coverage

test_a_file_that_git_has_changed_is_explained() {
    train_sorter whole
    sed 's/$/\r/' whole.dpi >crlf.dpi
    echo 'version https://git-lfs.example/spec/v1' >pointer.dpi
    assert_status 1 arctally-merge --portable -o app.dpi crlf.dpi pointer.dpi
    assert_matches stderr 'crlf.dpi: .*line ends.*gitattributes'
    assert_matches stderr 'pointer.dpi: .*git lfs pull'
}

test_any_dpi_serves() {
    train_sorter trained
    arctally-merge -o app.dpi trained
    build_sorter -DNEW_BRANCH
    assert_eq '90000 10000' "$(counts_of often seldom)"
    assert_eq 2 "$(stale_fact functions_matched)"
}

test_stale_report() {
    train_sorter app
    build_sorter
    assert_eq '1 0 0 2' "$(for key in exact matched lost units; do stale_fact $key; done | xargs)"
    arctally-report stale --fail-under=100 app.dpi release

    build_sorter -DREMOVED_BRANCH
    assert_eq 1 "$(stale_fact functions_matched)"
    arctally-report stale --fail-under=85% app.dpi release >matched
    assert_matches matched 'matched +sorter.c +sort_item'
    assert_status 1 arctally-report stale --fail-under=99 app.dpi release
    assert_contains stderr 'train again'

    arctally-report stale --format=csv --table=functions app.dpi release/marks.o >lost
    assert_matches <(sed -n 2p lost) ',lost,sorter.c,(main|sort_item)'
}

test_stale_report_reads_archives_and_stripped_programs() {
    train_sorter app
    build_sorter -flto -ffunction-sections -Wl,--gc-sections -s
    ar rc objects.a release/*.o
    rm release/*.o
    assert_eq '1 2' "$(stale_fact exact) $(stale_fact units)"
    arctally-report stale --fail-under=100 app.dpi objects.a
}

test_stale_report_says_what_is_wrong() {
    train_sorter app
    assert_status 2 arctally-report stale app.dpi
    assert_status 2 arctally-report stale --fail-under=line=80 app.dpi app
    assert_status 1 arctally-report stale app.dpi app
    assert_contains stderr 'nothing there was built with a .dpi'
    assert_status 1 arctally-report stale app.dpi nowhere
    assert_contains stderr 'nowhere: cannot read it'
    build_sorter
    train_sorter other -DNEW_BRANCH
    assert_status 1 arctally-report stale other.dpi release
    assert_contains stderr 'built with another profile'
}

test_doctor_on_a_release() {
    train_sorter app
    train_sorter other -DNEW_BRANCH
    build_sorter -DNEW_STATEMENT
    strip release/sorter
    assert_status 0 arctally-doctor release/sorter
    assert_contains stdout 'built with a profile'
    assert_matches stdout '[0-9]+ unchanged, 1 matched, 0 with'
    assert_lacks stdout 'fprofile-generate'
    assert_status 0 arctally-doctor --profile=app.dpi release/sorter
    assert_status 1 arctally-doctor --profile=other.dpi release/sorter
    assert_contains stdout 'built with another profile than other.dpi'

    gcc -O2 "${SORTER[@]}" -o plain
    assert_status 1 arctally-doctor --profile=app.dpi plain
    assert_contains stdout 'plain was not built with app.dpi'
    assert_lacks stdout 'fprofile-generate'
}

test_doctor_sees_what_the_profile_missed() {
    train_sorter app
    arctally gcc -O2 -g -fprofile-use=app.dpi -c "${SORTER[0]}"
    gcc -O2 -g sorter.o "${SORTER[1]}" -o partly
    assert_status 0 arctally-doctor partly
    assert_matches stdout 'compiled with no profile: .*marks.c'
    arctally gcc -O2 -fprofile-use=app.dpi "$DATA/flow/loops.c" -o stranger
    assert_status 1 arctally-doctor stranger
    assert_contains stdout 'counts for none of the functions'
    gcc -O2 -g -w -fprofile-use "${SORTER[@]}" -o stock
    assert_status 0 arctally-doctor stock
    assert_contains stdout 'with -fprofile-use'
}

test_dump() {
    train_sorter app
    assert_contains <(arctally-dump app.dpi) 'unit sorter.c: runs=1'
    assert_matches <(arctally-dump -l app.dpi) 'topn in block [0-9]+: 100000 0 7=100000'
    assert_eq 90000 "$(arctally-dump --json app.dpi |
        jq '.files[0].functions[] | select(.name == "often") | .calls')"
    truncate -s -9 app.dpi
    assert_status 1 arctally-dump --check app.dpi
    assert_contains stderr 'cut short'
}
