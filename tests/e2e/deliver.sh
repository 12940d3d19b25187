# SPDX-License-Identifier: GPL-3.0-or-later
# arctally-merge in place: each count reaches the .gcda files exactly once.

source "$ROOT/tests/e2e/merge.bash"
source "$ROOT/tests/faults/faults.bash"

test_repeated() {
    build_app
    train first 100
    train second 20 kill
    assert_status 0 arctally-merge spool
    assert_contains stderr 'merged 2 files, skipped 0'
    assert_delivered 120
    assert_status 0 arctally-merge spool
    assert_contains stderr '2 had nothing new'
    assert_delivered 120

    train first 3
    ./app 4000
    arctally-merge spool
    assert_delivered 4123
    assert_eq 4 "$(runs_of app-work.gcda)"
    gcc -O2 -fprofile-use -Werror -Wmissing-profile "$DATA"/merge/{main,work}.c -o optimised \
        -dumpdir app-

    assert_hot_in 123 spool
}

test_same_counts_as_a_tree() {
    build_app
    train first 100
    train second 7
    arctally-merge -o tree spool
    arctally-merge spool
    assert_eq "$(gcda_text "tree$PWD/app-work.gcda")" "$(gcda_text app-work.gcda)"
    assert_eq "$(gcda_text "tree$PWD/app-main.gcda")" "$(gcda_text app-main.gcda)"
}

test_deleted_files_are_filled_again() {
    build_app
    train first 100
    arctally-merge spool
    train first 20
    assert_status 0 arctally-merge spool
    assert_lacks stderr filled
    rm app-work.gcda
    assert_status 0 arctally-merge --json spool
    assert_contains stderr 'added to 1 .gcda file; 1 was missing or deleted, and was filled with'
    assert_eq 1 "$(jq .filled stdout)"
    assert_delivered 120
    assert_calls 2 main app-main.gcda

    rm ./*.gcda
    ./app 3
    arctally-merge spool
    assert_delivered 123
}

test_spool_copied_without_hidden_files() {
    build_app
    train first 100
    arctally-merge spool
    mkdir moved
    cp -r spool/* moved
    rm -r spool
    SPOOL=moved train first 20
    arctally-merge moved
    assert_delivered 120
}

test_dpi_of_a_spool_that_grows() {
    local input
    build_app
    train first 100
    arctally-merge spool
    arctally-merge -o old.dpi spool
    arctally-merge old.dpi
    assert_delivered 100
    train first 20
    train second 3 kill
    arctally-merge -o new.dpi spool
    cp new.dpi copy.dpi
    for input in new.dpi copy.dpi old.dpi spool; do
        arctally-merge "$input"
        assert_delivered 123
    done
    train first 4000
    arctally-merge spool
    assert_delivered 4123
    assert_eq 4 "$(runs_of app-work.gcda)"
}

test_profmerge_recipe_repeated() {
    local total=0 calls
    build_app
    for calls in 100 20 3; do
        train first "$calls"
        PROF_DIR=spool arctally-merge
        arctally-merge spool/pgopti.dpi
        assert_delivered $((total += calls))
    done
}

test_output_over_the_same_files() {
    build_app
    train first 100
    arctally-merge -o / spool
    train first 20
    arctally-merge spool
    assert_delivered 120
    train second 3
    arctally-merge --remap "$PWD=/" -o . spool
    arctally-merge spool
    assert_delivered 123
}

test_spool_removed_under_a_program() {
    local input
    build_app
    coproc train live -
    echo 100 >&"${COPROC[1]}"
    read -r _ <&"${COPROC[0]}"
    arctally-merge spool
    rm -r spool
    echo 20 >&"${COPROC[1]}"
    input=${COPROC[1]}
    exec {input}>&-
    wait
    arctally-merge spool
    assert_delivered 120
    assert_eq 1 "$(runs_of app-work.gcda)"
}

test_build_folder_moved() {
    mkdir old
    (cd old && build_app && SPOOL=../spool train first 100 && arctally-merge ../spool)
    (cd old && SPOOL=../spool train first 20)
    mv old new
    arctally-merge --remap "$PWD/old=new" spool
    assert_calls 120 hot new/app-work.gcda
}

# gcov refuses a .gcda whose stamp is not that of the .gcno.
test_rebuilt_from_unchanged_sources() {
    build_app
    train first 100
    build_app
    arctally-merge spool
    assert_delivered 100
    build_app
    assert_status 0 arctally-merge spool
    assert_delivered 100
    train first 20
    ./app 3
    arctally-merge spool
    assert_delivered 123
}

test_inputs_may_be_read_only() {
    build_app
    train first 100
    mkdir archive
    arctally-merge -o archive/all.dpi spool
    chmod -R a-w spool archive
    unprivileged arctally-merge spool
    unprivileged arctally-merge archive/all.dpi
    assert_delivered 100
    assert_eq '' "$(find spool archive -newer archive/all.dpi -type f)" 'new files among the inputs'
}

test_running_process() {
    local calls total=0 input
    build_app
    coproc train live -
    for calls in 100 20 3; do
        echo "$calls" >&"${COPROC[1]}"
        read -r _ <&"${COPROC[0]}"
        arctally-merge spool
        assert_delivered $((total += calls))
    done
    input=${COPROC[1]}
    exec {input}>&-
    wait
    arctally-merge spool
    assert_delivered 123
    assert_calls 1 main app-main.gcda
    assert_eq 1 "$(runs_of app-work.gcda)"
}

test_any_name_for_an_input() {
    build_app
    train first 100
    train second 20
    ln -s spool alias
    ln -s "$(dyn_of first)" link.dyn
    arctally-merge "$(dyn_of first)"
    assert_delivered 100
    arctally-merge link.dyn
    arctally-merge --label=none alias spool 2>/dev/null || true
    arctally-merge "$(dirname "$(dyn_of second)")" alias/ spool
    (cd spool && arctally-merge .)
    mv spool moved
    arctally-merge moved
    assert_delivered 120
}

test_copies_count_once() {
    build_app
    train first 100
    cp -r spool spool-copy
    arctally-merge -o all.dpi spool
    arctally-merge -o spool/inside.dpi spool
    assert_status 0 arctally-merge .
    assert_contains stderr '3 repeated another input'
    arctally-merge .
    assert_delivered 100
}

test_overlap_is_untangled_or_refused() {
    build_app
    train a 100
    train b 20
    train c 3
    arctally-merge -o ab.dpi --label='[ab]' spool
    arctally-merge -o bc.dpi --label='[bc]' spool
    assert_refused 1 'would count twice' ab.dpi bc.dpi
    assert_matches stderr 'ab.dpi and bc.dpi|bc.dpi and ab.dpi'
    assert_refused 1 'would count twice' -o all.dpi ab.dpi bc.dpi
    arctally-merge ab.dpi
    assert_refused 1 "bc.dpi: $PWD/app-main.gcda holds some of its runs already" bc.dpi
    arctally-merge bc.dpi spool
    assert_delivered 123
}

# Each .dpi lists the runs of both programs, though each main.c has those of one.
test_old_dpi_of_two_programs() {
    arctally gcc --coverage -c "$DATA/merge/work.c"
    arctally gcc --coverage "$DATA/merge/main.c" work.o -o app
    arctally gcc --coverage "$DATA/merge/main.c" work.o -o other
    train first 100
    ARCTALLY_DIR=spool ./other 20
    arctally-merge -o old.dpi spool
    train first 3
    arctally-merge spool
    arctally-merge old.dpi
    assert_calls 123 hot work.gcda
    assert_calls 2 main app-main.gcda
    assert_calls 1 main other-main.gcda
}

test_both_a_spool_and_its_copy_grow() {
    build_app
    train first 100
    cp -r spool copy
    train first 20
    SPOOL=copy train first 3
    SPOOL=copy train first 4000
    arctally-merge -o all.dpi spool copy
    assert_hot_in 4123 all.dpi
    arctally-merge spool
    arctally-merge copy
    assert_delivered 4123
}

# A file is put back from a backup by itself, so the next run cannot tell.
test_files_that_grew_apart_are_refused() {
    build_app
    train first 100
    cp "$(dyn_of first)" backup
    train first 20
    cp -r spool copy
    cp backup "$(dyn_of first)"
    train first 3
    assert_refused 1 'have grown apart' spool copy
    arctally-merge spool
    assert_refused 1 'grown in another way' copy
}

test_file_that_gcov_tool_rewrote() {
    build_app -fno-profile-values
    train first 100
    arctally-merge spool
    gcov-tool rewrite -o . .
    assert_refused 1 'gcov-tool or the like has rewritten it' spool
    SPOOL=later train second 20
    arctally-merge later
    assert_delivered 120
}

test_moved_build_is_noticed() {
    mkdir old
    (cd old && build_app && train first 100)
    mv old new
    assert_refused 1 "give --remap=$PWD/old=$PWD/new," new/spool
    cd new || return
    assert_refused 1 'its folder is gone' spool
}

test_dpi_of_libgcov_files_is_not_added_to_them() {
    build_with gcc
    ./app 100
    arctally-merge -o all.dpi .
    assert_refused 1 'it was made from' all.dpi
}

test_closing_line_counts_each_file_once() {
    build_app
    train first 100
    ./app 20 kill || true
    assert_status 0 arctally-merge .
    assert_contains stderr 'added to 2 .gcda files'
}

test_several_spools() {
    build_app
    SPOOL=nodes/a train first 100
    SPOOL=nodes/b train first 20
    echo text >nodes/b/bad.dyn
    assert_refused 1 bad.dyn nodes
    assert_status 0 arctally-merge --skip-corrupt nodes
    assert_contains stderr 'merged 2 files, skipped 1; added to 2 .gcda files'
    rm nodes/b/bad.dyn
    arctally-merge nodes/b nodes/a
    assert_delivered 120
}

test_two_at_once_beside_runs() {
    local loop
    build_app
    train shared 1
    for loop in 1 2 3; do
        for _ in {1..30}; do train shared 1; done &
    done
    for loop in 1 2; do
        (for _ in {1..12}; do arctally-merge -q spool || exit; done && touch "merged$loop") &
    done
    wait
    assert_exists merged1
    assert_exists merged2
    arctally-merge spool
    assert_delivered 91
    assert_eq 91 "$(runs_of app-work.gcda)"
}

# sweep INJECTION SYSTEM-CALL...: spoils each such call of a merge in turn. A program then adds to
# the files, and the spool grows, before the next merge.
sweep() {
    local call nth count spoiled=0
    build_app
    train first 100
    arctally-merge -q spool
    train first 20
    tar cf start.tar spool ./*.gcda
    strace -o calls arctally-merge -q -j 1 spool
    for call in "${@:2}"; do
        count=$(grep -c "^$call(" calls) || continue
        for ((nth = 1; nth <= count; nth++, spoiled++)); do
            rm -rf spool ./*.gcda*
            tar xf start.tar
            (strace -o /dev/null -e "trace=$call" -e "inject=$call:$1:when=$nth" \
                arctally-merge -q -j 1 spool || true) 2>/dev/null
            ./app 3
            train first 4000
            arctally-merge -q spool
            [[ -e expected ]] || { assert_delivered 4123 && profile_text . >expected; }
            assert_eq "$(<expected)" "$(profile_text .)" "the files after $call number $nth"
        done
    done
    assert_between 6 1000 "$spoiled" 'calls spoiled'
}

CHANGES=(write pwrite64 rename renameat renameat2 unlink unlinkat fdatasync fsync)
! is_full_run || CHANGES+=(openat fcntl close pread64)

define_test killed sweep signal=KILL "${CHANGES[@]}"
define_test disk_full sweep error=ENOSPC "${CHANGES[@]}"

test_dpi_in_another_checkout() {
    mkdir ci mine yours
    (cd ci && build_app && train first 100 && arctally-merge -o ../all.dpi spool)
    cp ci/*.gcno mine
    cp ci/*.gcno yours
    rm -r ci
    arctally-merge --remap "$PWD/ci=mine" all.dpi
    arctally-merge --remap "$PWD/ci/=$PWD/yours/../mine" all.dpi
    (cd yours && arctally-merge --strip 99 ../all.dpi)
    assert_calls 100 hot mine/app-work.gcda
    assert_calls 100 hot yours/app-work.gcda
    assert_absent ci
    cd mine || return
    gcc -O2 -fprofile-use -Werror -Wmissing-profile "$DATA"/merge/{main,work}.c -o app
}

test_older_gcda_is_replaced() {
    build_app
    train first 100
    arctally-merge spool
    build_app -DEDITED
    train first 20
    assert_status 0 arctally-merge spool
    assert_contains stderr 'replaced 1 stale .gcda file'
    assert_delivered 20
}

test_an_edit_keeps_the_other_objects() {
    build_app
    train first 100
    build_app -DEDITED
    assert_status 0 arctally-merge spool
    assert_contains stderr "$PWD/app-work.gcda: stale counts were left out"
    assert_lacks stderr 'app-main.gcda: stale'
    assert_absent app-work.gcda
    assert_calls 1 main app-main.gcda

    ./app 20
    train second 3
    assert_status 0 arctally-merge --json spool
    assert_eq "$PWD/app-work.gcda" "$(jq -r '.stale_objects[]' stdout)"
    assert_delivered 23
    assert_calls 3 main app-main.gcda
}

test_bad_targets() {
    build_app
    train first 100
    echo notes >app-work.gcda
    assert_refused 1 'not a .gcda profile' --skip-corrupt spool
    rm app-work.gcda
    ./app 20
    flip_bit app-work.gcda 70
    assert_refused 1 'app-work.gcda: corrupt at offset' spool
    arctally-merge --skip-corrupt spool
    assert_exists app-work.gcda.damaged
    assert_delivered 100
    assert_refused 1 'use -o' app-work.gcda
}

# The two objects share one list of their runs. Only work.c has counts enough for a file of its own.
test_many_receipts() {
    local side total
    build_app
    seq 600 | awk '{ for (i = 0; i < 32; i++) printf " %d", 1 + 9999 * rand(); print "" }' >runs
    total=$(tr ' ' '\n' <runs | awk '{ sum += $1 } END { print sum }')
    # shellcheck disable=SC2016 # The inner shell expands them.
    ARCTALLY_DIR=spool xargs -P 2 -L 1 sh -c 'PMI_RANK=$$ exec ./app "$@"' sh <runs
    arctally-merge spool
    train last 2
    arctally-merge spool
    assert_delivered $((total + 2))
    assert_eq 'app-work.gcda. arctally-' "$(printf '%s\n' *.receipts | sed -E 's/.{16}.receipts//' | xargs)" \
        'the side files'
    assert_hot_in $((total + 2)) .

    for side in *.receipts; do
        cp "$side" saved
        flip_bit "$side" 100
        assert_refused 1 "$side: it is damaged" spool
        rm "$side"
        assert_refused 1 'delete it, and a merge fills it again' spool
        assert_refused 1 'may hold runs of the other inputs' -o sum.dpi .
        mv saved "$side"
    done

    arctally-merge --strip=99 -o tree spool
    mv tree moved
    arctally-merge -o sum.dpi moved spool
    assert_hot_in $((total + 2)) sum.dpi
    rm -r spool ./*.gcda
    train again 5
    arctally-merge spool
    assert_absent ./*.receipts
}

# The contents come before the name, and the name before the closing line.
test_done_means_on_the_disk() {
    local output
    build_app
    train first 100
    for output in '' --output=tree/below --output=new/all.dpi; do
        strace -fy -o calls -e trace=fsync,fdatasync,/^rename,write \
            arctally-merge -j 1 --remap "$PWD=." ${output:+"$output"} spool
        sed -nE 's/^[0-9]+ +(fdatasync|rename|fsync)\w*\(.*/\1/p; s/.*write\(2.*/done/p' calls |
            uniq | xargs >order
        assert_matches order '^(fdatasync rename )+fsync done$'
    done
    assert_matches calls "fsync\([0-9]+<$PWD/new>"
    assert_matches calls "fsync\([0-9]+<$PWD>"
}

test_mangled_names_are_remapped() {
    mkdir ci release
    cp "$DATA"/merge/*.c ci
    cp "$DATA"/merge/*.c release
    (cd ci && arctally gcc -O2 -fprofile-generate="$PWD/profile" -c main.c work.c &&
        arctally gcc -fprofile-generate main.o work.o -o app && train first 100)
    cd release || return
    arctally-merge --remap "${PWD%/*}/ci=." ../ci/spool
    gcc -O2 -fprofile-use="$PWD/profile" -Werror -Wmissing-profile -c main.c work.c
}

test_dry_run() {
    build_app
    train first 100
    assert_refused 0 'would have merged 1 file' --dry-run spool
    assert_refused 0 'would have merged 1 file' --dry-run -o tree spool
}

test_old_temporaries_are_removed() {
    build_app
    train first 100
    touch spool/new.dyn-tmp
    touch -d '1 hour ago' spool/old.dyn-tmp
    arctally-merge spool
    assert_exists spool/new.dyn-tmp
    assert_absent spool/old.dyn-tmp
}
