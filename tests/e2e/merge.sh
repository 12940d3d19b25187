# SPDX-License-Identifier: GPL-3.0-or-later
# arctally-merge -o: sums, options, and bad input.

source "$ROOT/tests/e2e/merge.bash"

# Three .dyn files, with 100, 20 and 3 calls.
three_runs() {
    build_app
    PMI_RANK=0 SLURM_JOB_ID=7 train 'unit[1]' 100
    PMI_RANK=1 SLURM_JOB_ID=7 train unit-two 20
    PMI_RANK=5 SLURM_JOB_ID=8 train system 3 kill
}

assert_sum() { # CALLS ARGUMENT...
    assert_status 0 arctally-merge -o sum.dpi "${@:2}"
    assert_hot_in "$1" sum.dpi
}

# gcov-tool leaves the number of runs as the first tree has it.
counters_of() {
    profile_text "$1" | grep -v -i 'runs\|summary'
}

assert_as_gcov_tool() {
    assert_eq "$(counters_of theirs)" "$(counters_of ours)" counters
    rm -r theirs ours
}

equals_gcov_tool() {
    build_with gcc
    train_tree a 100 7
    train_tree b 20 7 9
    gcov-tool merge -o theirs a b
    arctally-merge -o ours a b
    assert_eq 2 "$(runs_of ours/app-work.gcda)"
    assert_as_gcov_tool
}
define_test equals_gcov_tool equals_gcov_tool
define_test equals_other_gcov_tool on_other_gcc equals_gcov_tool

test_weights_and_scales() {
    gcc -O2 --coverage "$DATA"/merge/{main,work}.c -o app
    train_tree a 100 100
    train_tree b 20
    gcov-tool merge -w 2,3 -o theirs a b
    arctally-merge -w 2,3 -o ours a b
    assert_as_gcov_tool
    gcov-tool rewrite -s 1/2 -o theirs a
    arctally-merge -s 1/2 -o ours a
    assert_as_gcov_tool
    gcov-tool rewrite -s 5 -o theirs a # Its -n does nothing in GCC 12.
    arctally-merge -n 1000 -o ours a
    assert_as_gcov_tool
    assert_sum 400 a -w 5 b b
    assert_sum 50 --scale=0.25 a

    arctally-merge -w 9223372036854775807 -o huge a b
    assert_contains <(gcov-dump -l huge/app-work.gcda) ' 9223372036854775807 '
    assert_lacks <(gcov-dump -l huge/app-work.gcda) ' -[0-9]+ $'
}

test_scaled_profile_compiles() {
    three_runs
    arctally-merge --scale=1/7 --strip=99 -o . spool
    gcc -O2 -fprofile-use -Werror -Wmissing-profile "$DATA"/merge/{main,work}.c -o app
}

test_any_order_and_any_split() {
    local calls
    build_app
    for calls in {1..40}; do train "run$calls" "$calls"; done
    train_tree direct 41
    { find spool -name '*.dyn' && echo direct; } | sort >list
    arctally-merge -j 1 -o one.dpi @list
    tac list | arctally-merge -j 5 -o five.dpi -
    assert_same one.dpi five.dpi
    head -n 15 list | arctally-merge -o head.dpi -
    tail -n +16 list | arctally-merge -o tail.dpi -
    arctally-merge -o both.dpi tail.dpi head.dpi
    assert_same one.dpi both.dpi
    assert_hot_in 861 one.dpi

    # The .dpi has all 41 divisors, and the .gcda the 32 commonest.
    assert_contains <(arctally-dump -lr one.dpi) ' 861 41 '
    assert_contains <(gcov-dump -lr unpacked/app-work.gcda) ' -861 32 41 41 40 40 '
}

test_fullest_copy_counts() {
    build_app
    train first 100
    cp -r spool backup
    train first 20
    assert_sum 120 -j 1 backup spool
    assert_sum 120 -j 1 spool backup
    arctally-merge -o spool/all.dpi spool
    assert_sum 120 spool
}

# After a merge in place, a build folder has its spool's runs twice.
# Only their counts tell the two states of the file apart.
test_older_copy_of_a_killed_run() {
    build_app
    coproc ARCTALLY_DIR=spool exec ./app -
    echo 100 >&"${COPROC[1]}" && read -r <&"${COPROC[0]}"
    cp -r spool copy
    echo 20 >&"${COPROC[1]}" && read -r <&"${COPROC[0]}"
    kill -KILL "$COPROC_PID"
    wait || true
    arctally-merge -j 1 -o first.dpi copy spool
    arctally-merge -j 1 -o second.dpi spool copy
    assert_hot_in 120 first.dpi
    assert_same first.dpi second.dpi
}

test_merged_runs_count_once_in_a_sum() {
    build_app
    train first 100
    arctally-merge spool
    assert_sum 100 .
    assert_contains stderr '2 repeated another input'
    rm sum.dpi
    ./app 20
    train first 3
    rm -r unpacked
    arctally-merge -o sum.dpi .
    assert_eq '[123,3]' "$(arctally-dump --json sum.dpi | jq -c '.files[].objects[1] |
        [(.functions[] | select(.name == "hot").counters.arcs[0]), .runs]')"
}

test_a_sum_of_gcda_files_remembers_their_runs() {
    mkdir build
    (cd build && build_app && SPOOL=../spool train first 100 && arctally-merge ../spool && ./app 20)
    cp build/*.gcno .
    arctally-merge -o build build
    arctally-merge spool
    assert_calls 120 hot build/app-work.gcda
    arctally-merge -o build.dpi build
    assert_sum 120 build.dpi spool
    arctally-merge --strip=99 build.dpi
    arctally-merge --strip=99 spool
    assert_delivered 120
}

test_a_dpi_beside_its_gcda_files() {
    mkdir build
    (cd build && build_app && ./app 100)
    cp build/*.gcno .
    arctally-merge -o build/old.dpi build
    build/app 20
    assert_sum 120 build
    assert_refused 1 'build/old.dpi was made from build/app-' -o sum.dpi build/old.dpi build/*.gcda
}

test_output_is_replaced() {
    three_runs
    arctally-merge -o tree spool
    arctally-merge -o tree spool
    assert_hot_in 123 tree
    assert_sum 100 --rank=0 spool
    assert_sum 120 sum.dpi "$(dyn_of unit-two)"
    arctally-merge -o piped.dpi - <sum.dpi
    assert_same sum.dpi piped.dpi
}

test_a_tree_serves_gcovr() {
    local input
    cp "$DATA"/merge/*.c .
    arctally gcc --coverage main.c work.c -o app
    train first 100
    GCOV_PREFIX=prefixed ./app 100
    for input in spool prefixed; do
        arctally-merge -o "$input.sum" "$input"
        gcovr --root . --json report.json "$input.sum"
        assert_eq 100 "$(jq '.files[] | select(.file == "work.c").lines[] |
            select(.line_number == 7).count' report.json)"
    done
    rm app-work.gcno
    assert_status 0 arctally-merge -o bare spool
    assert_contains stderr "found no matching .gcno for 1 object, such as $PWD/app-work.gcda"
}

test_only_a_pure_tree_is_pruned() {
    three_runs
    arctally-merge -o tree --remap "$PWD=old" spool
    arctally-merge -o tree --remap old=new tree/old/app-work.gcda spool
    assert_exists tree/old/app-main.gcda
    touch tree/Makefile
    arctally-merge -o tree --strip=99 spool
    assert_exists tree/old/app-main.gcda
    rm tree/Makefile
    arctally-merge -o tree --strip=99 spool
    assert_eq 'tree/app-main.gcda tree/app-work.gcda' "$(find tree -name '*.gcda' | sort | xargs)"
}

test_selection() {
    three_runs
    assert_sum 100 --label='unit[1]' spool
    assert_sum 120 --label='unit*' spool
    assert_sum 23 --rank=1-3,5 spool
    assert_sum 3 --job=8 --host="$HOSTNAME" spool
    assert_contains stderr '2 not selected'
    assert_refused 1 'matches none of 3 files' -o out --host=elsewhere spool
    assert_sum 123 spool
    assert_refused 1 'only some of its runs' -o out --rank=0 sum.dpi
}

test_strict_and_lenient() {
    local bad
    three_runs
    bad=$(dyn_of unit-two)
    flip_bit "$bad" $(($(wc -c <"$bad") - 30))
    assert_refused 1 "$bad: corrupt at offset " -o out.dpi spool
    assert_contains stderr --skip-corrupt
    assert_refused 1 "$bad" spool
    assert_refused 1 'more than --max-skipped=0' --max-skipped=0 -o out spool
    assert_refused 1 'more than --max-skipped=33%' --max-skipped=33% spool
    assert_refused 1 'no usable input' --skip-corrupt -o out "$bad"
    assert_refused 1 'no usable input' absent
    assert_lacks stderr skip-corrupt # It would not help.
    assert_sum 103 --max-skipped=33.4% spool
    assert_sum 103 --max-skipped=1 --json spool
    assert_contains stderr "skipped $bad: corrupt"
    assert_contains stderr 'merged 2 files, skipped 1'
    assert_eq "true 2 1 corrupt $bad" "$(jq -r \
        '[.done, .merged, .skipped, .skipped_files[].kind, .skipped_files[].path] | join(" ")' stdout)"
    assert_exists "$bad"
}

test_stale_in_any_order() {
    build_app
    train_tree old 100
    train older 100
    build_app -DEDITED
    train newer 20
    assert_sum 20 "$(dyn_of newer)" "$(dyn_of older)"
    assert_sum 20 "$(dyn_of older)" "$(dyn_of newer)"
    assert_sum 20 --strip=99 old "$(dyn_of newer)"
    assert_sum 20 spool
    assert_contains stderr "$PWD/app-work.gcda: stale counts were left out"
    assert_eq 2 "$(calls_in main sum.dpi)"
}

test_foreign_files() {
    three_runs
    mkdir empty
    : >zero.dyn
    head -c 100 "$(dyn_of unit-two)" >cut.dyn
    cp "$(dyn_of unit-two)" alone.dyn
    printf '\x81rforpl\xff\x0a\0\0\0' >default.profraw
    printf '\x01\0\0\0\x9a\x02\0\0\x17' >intel.dyn
    echo hello >text.dpi
    mkfifo pipe.dyn
    truncate -s 65G huge.dpi
    printf '\x89arcDPI\n' | dd of=huge.dpi conv=notrunc status=none
    assert_status 1 arctally-merge -o out ./*.d?? default.profraw app app-work.gcno nowhere
    rm huge.dpi
    assert_matches stderr 'zero.dyn: .*is empty'
    assert_matches stderr 'cut.dyn: corrupt at offset [0-9]+: .*past the end'
    assert_matches stderr 'alone.dyn: .*copy a spool whole'
    assert_matches stderr 'default.profraw: .*LLVM'
    assert_matches stderr 'intel.dyn: .*Intel'
    assert_matches stderr 'text.dpi: .*magic number is not'
    assert_matches stderr 'pipe.dyn: .*not a regular file'
    assert_matches stderr 'huge.dpi: .*limit of 64 GiB'
    assert_matches stderr 'app: .*a program'
    assert_matches stderr 'app-work.gcno: .*no counts'
    assert_matches stderr 'nowhere: .*No such file'
    assert_refused 1 'found no profile' --skip-corrupt empty
}

test_lists_as_people_save_them() {
    build_app
    train_tree 'run one' 100
    train_tree 'run #2' 20
    train_tree $'caf\xc3\xa9' 3
    printf '\xef\xbb\xbfrun one\r\n\r\n# a comment\r\n  "run #2" \r\ncaf\xc3\xa9 # last' >list
    assert_sum 123 @list
    iconv -f UTF-8 -t UTF-16 list >wide
    assert_refused 1 'save it as UTF-8' -o out @wide
    assert_refused 1 "needs '@'" -o out list
}

test_paths_stay_inside() {
    three_runs
    arctally-merge -o up.dpi --remap "$PWD=../.." spool
    assert_refused 1 'leads outside' -o out/deep up.dpi
    arctally-merge -o root.dpi --remap "$PWD=/../../link" spool
    mkdir out elsewhere
    ln -s ../elsewhere out/link
    assert_refused 1 'a symbolic link leads it outside' -o out root.dpi
    rm out/link
    arctally-merge -o out root.dpi
    assert_exists out/link/app-work.gcda
}

test_only_profiles_are_overwritten() {
    three_runs
    mkdir out
    echo notes | tee notes.dpi >out/app-work.gcda
    assert_refused 1 'not overwritten' -o notes.dpi spool
    assert_refused 1 'not overwritten' -o out --strip=99 spool
    assert_refused 1 'Not a directory' -o app spool
    assert_sum 123 spool
    flip_bit sum.dpi 60
    assert_refused 1 'was skipped' --skip-corrupt -o sum.dpi sum.dpi spool
}

test_names_are_escaped() {
    echo text >$'red\e[31m"\xff.dyn'
    assert_status 1 arctally-merge --json -o out .
    assert_contains stderr 'red\x1b[31m"\xff.dyn'
    assert_eq $'./red\e[31m"\xef\xbf\xbd.dyn' "$(jq -r '.skipped_files[].path' stdout)"
}

test_profmerge() {
    three_runs
    PROF_DIR=spool arctally-merge
    (cd spool && arctally-merge -nologo)
    assert_hot_in 123 spool/pgopti.dpi
    arctally-merge -prof_dir spool --rank=0 -prof_dpi a.dpi
    arctally-merge -prof_dir spool --rank=1 -prof_dpi b.dpi
    assert_status 0 arctally-merge -a a.dpi b.dpi -verbose -dump -src_old "$PWD" -src_new /moved
    assert_hot_in 120 pgopti.dpi
    assert_contains stdout /moved/app-work.gcda
    assert_contains stderr 'reading b.dpi'

    mv spool/pgopti.dpi .
    PROF_DIR=unpacked arctally-merge -prof_dpi pgopti.dpi -src_old "$PWD" -src_new /again
    assert_contains <(arctally-dump pgopti.dpi) /again/app-work.gcda

    arctally-merge -prof_dir spool -prof_dpi less.dpi -exclude_funcs 'h.t, co*'
    assert_eq '0 0 3' "$(calls_in hot less.dpi) $(calls_in cold less.dpi) $(calls_in work less.dpi)"
    assert_status 0 arctally-merge -prof_dir spool -prof_dpi less.dpi -exclude_files main.c,nil
    assert_contains stderr "no source file matches 'nil'"
    assert_eq '123 0' "$(calls_in hot less.dpi) $(calls_in main less.dpi)"
}

test_exclusion_by_gcno() {
    build_with gcc
    ./app 100
    assert_sum 0 --exclude-functions=hot .
    assert_eq 1 "$(calls_in cold sum.dpi)"
}

test_progress_bar() {
    three_runs
    TERM=xterm script -qec 'arctally-merge -o sum.dpi spool' screen >/dev/null
    assert_contains screen '100% 3/3 files'
    TERM=xterm assert_sum 123 spool
    assert_lacks stderr '%'
}

test_wrong_usage() {
    local line words
    for line in --unknown '-j 0 a' '--max-skipped=101% a' '--rank=3-1 a' '--remap=a a' -o -a \
        '-o b -s -1 a' '-o b -s 1/0 a' '-o b -s 2 -n 2 a' '-s 2 a' '-o b a -w 2' '-o b -w 1,2 a' \
        -prof_dpi '-src_old a'; do
        read -ra words <<<"$line"
        assert_refused 2 --help "${words[@]}"
    done
    assert_status 0 arctally-merge --help
    assert_contains stdout -prof_dir
}
