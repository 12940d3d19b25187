# SPDX-License-Identifier: GPL-3.0-or-later
# arctally-merge in place: each count reaches the .gcda files exactly once.

source "$ROOT/tests/e2e/merge.bash"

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

    rm ./*.gcda
    arctally-merge spool
    assert_absent app-work.gcda
    assert_hot_in 123 spool
}

test_same_bytes_as_a_tree() {
    build_app
    train first 100
    train second 7
    arctally-merge -o tree spool
    arctally-merge spool
    assert_same "tree$PWD/app-work.gcda" app-work.gcda
    assert_same "tree$PWD/app-main.gcda" app-main.gcda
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

test_overlap_is_refused() {
    build_app
    train first 100
    train second 20
    arctally-merge -o all.dpi spool
    rm "$(dyn_of second)"
    assert_refused 1 'would count twice' spool all.dpi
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
            [[ -e expected ]] || { assert_delivered 4123 && cksum ./*.gcda >expected; }
            assert_eq "$(<expected)" "$(cksum ./*.gcda)" "the files after $call number $nth"
            assert_eq receipts "$(ls spool/.merge)"
        done
    done
    assert_between 10 1000 "$spoiled" 'calls spoiled'
}

CHANGES=(write pwrite64 rename renameat renameat2 unlink unlinkat fdatasync)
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

test_newer_gcda_makes_inputs_stale() {
    build_app
    train first 100
    build_app -DEDITED
    ./app 20
    assert_refused 1 "$(dyn_of first): stale: " spool
    train second 3
    assert_status 0 arctally-merge --skip-corrupt spool
    assert_lacks stderr 'corrupt at'
    assert_delivered 23
}

test_recompiled_but_not_run() {
    build_app
    train first 100
    build_app -DEDITED
    assert_refused 1 "$(dyn_of first): stale: " spool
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

test_damaged_receipts() {
    local offset
    build_app
    train first 100
    arctally-merge spool
    cp spool/.merge/receipts whole
    for offset in 0 30 $(($(wc -c <whole) - 50)) $(($(wc -c <whole) - 1)); do
        cp whole spool/.merge/receipts
        flip_bit spool/.merge/receipts "$offset"
        assert_refused 1 'receipts: corrupt at offset' --skip-corrupt spool
    done
    assert_hot_in 100 spool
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
