# SPDX-License-Identifier: GPL-3.0-or-later
# arctally-merge --compact: a spool gets smaller, and gives the same counts.

source "$ROOT/tests/e2e/merge.bash"
source "$ROOT/tests/faults/faults.bash"

kill_many() { # COUNT LABEL CALLS
    local run
    for ((run = 0; run < $1; run++)); do train "$2" "$3" kill; done
}

sum_text() { # ARGUMENT...
    rm -rf tree
    arctally-merge -q --strip=99 -o tree "$@"
    profile_text tree
}

test_killed_runs_become_one_file() {
    local before
    build_app
    kill_many 20 first 5
    arctally-merge spool
    arctally-merge -o old.dpi spool
    kill_many 3 second 7
    train idle 1000
    before=$(sum_text spool)
    assert_refused 0 'would have compacted 23 files into 2' --compact --dry-run spool
    assert_status 0 arctally-merge --compact --json spool
    assert_eq '23 2' "$(jq -r '"\(.replaced) \(.written)"' stdout)"
    assert_files 3 '*.dyn' spool
    assert_eq "$before" "$(sum_text spool)"
    assert_eq "$before" "$(sum_text spool old.dpi)"
    arctally-merge -o second.dpi --label=second spool
    assert_hot_in 21 second.dpi
    assert_refused 0 'compacted 0 files' --compact spool

    train idle 2000
    kill_many 2 first 5
    arctally-merge --compact spool
    assert_files 3 '*.dyn' spool
    arctally-merge spool
    arctally-merge old.dpi
    assert_delivered 3131
    assert_eq 27 "$(runs_of app-work.gcda)"
    gcc -O2 -fprofile-use -Werror -Wmissing-profile "$DATA"/merge/{main,work}.c -o app
}

test_builds_that_are_gone() {
    build_app
    train first 100
    train first 20 kill
    train idle 3
    build_app -DEDITED
    train first 4000
    assert_status 0 arctally-merge --compact spool
    assert_contains stderr "$PWD/app-work.gcda: counts of a build that is gone were dropped"
    assert_files 1 '*.build' spool
    assert_status 0 arctally-merge spool
    assert_lacks stderr warning
    assert_delivered 4000
    assert_calls 4 main app-main.gcda
    assert_eq '4 1' "$(runs_of app-main.gcda) $(runs_of app-work.gcda)"
    ARCTALLY_DIR=$PWD/spool assert_status 0 arctally-doctor app
    assert_lacks stdout '^note'

    build_app -O0 -fno-profile-values
    assert_status 0 arctally-merge --compact spool
    assert_eq spool/compacted/lock "$(find spool -type f)"
}

test_missing_builds_are_dropped_on_request() {
    mkdir old
    (cd old && build_app && SPOOL=../spool train first 100 kill)
    build_app
    train first 20 kill
    mv old moved
    arctally-merge --compact spool
    arctally-merge --compact --drop-missing --remap "$PWD/old=moved" spool
    assert_files 2 '*.build' spool
    arctally-merge --compact --drop-missing spool
    assert_files 1 '*.build' spool
    arctally-merge spool
    assert_absent old
    assert_delivered 20
}

test_objects_from_stock_gcc() {
    local before
    gcc -O2 --coverage -c "$DATA/merge/work.c" -o app-work.o
    arctally gcc -O2 --coverage "$DATA/merge/main.c" app-work.o -o app
    train first 100
    gcc -O2 --coverage -c "$DATA/merge/work.c" -o app-work.o
    arctally gcc -O2 --coverage "$DATA/merge/main.c" app-work.o -o app
    train first 20
    before=$(sum_text spool)
    arctally-merge --compact spool
    assert_files 1 '*.build' spool
    assert_eq "$before" "$(sum_text spool)"
    assert_hot_in 120 spool
}

test_running_processes_are_left_alone() {
    local input
    build_app
    kill_many 2 live 5
    coproc train live -
    echo 100 >&"${COPROC[1]}"
    read -r _ <&"${COPROC[0]}"
    assert_status 0 arctally-merge --compact spool
    assert_contains stderr 'left 1 file whose process may be running'
    assert_status 0 arctally-merge --compact --all-ended spool
    assert_contains stderr 'left 1 file'
    echo 20 >&"${COPROC[1]}"
    read -r _ <&"${COPROC[0]}"
    assert_hot_in 130 spool
    input=${COPROC[1]}
    exec {input}>&-
    wait
    assert_hot_in 130 spool
}

test_other_hosts_and_containers() {
    need_namespaces
    build_app
    ARCTALLY_DIR=spool assert_status 137 unshare --map-root-user --uts \
        sh -c 'hostname elsewhere && ./app 100 kill'
    coproc unshare --map-root-user --pid --fork \
        sh -c 'echo 30000 >/proc/sys/kernel/ns_last_pid; ARCTALLY_DIR=spool ./app -; true'
    echo 20 >&"${COPROC[1]}"
    read -r _ <&"${COPROC[0]}"
    assert_status 0 arctally-merge --compact spool
    assert_contains stderr 'left 2 files whose process may be running; if none is, give --all-ended'
    eval "exec ${COPROC[1]}>&-"
    wait
    assert_status 0 arctally-merge --compact --all-ended spool
    assert_contains stderr 'compacted 1 file into 1'
    assert_hot_in 120 spool
}

test_beside_runs_and_merges() {
    build_app
    train shared 1
    for _ in 1 2; do
        (for _ in {1..15}; do train shared 1 && train shared 1 kill; done) &
        (for _ in {1..6}; do arctally-merge -q --compact spool; done) &
    done
    for _ in {1..6}; do arctally-merge -q spool; done
    wait
    arctally-merge spool
    assert_delivered 61
    assert_hot_in 61 spool
}

spoiled() { # INJECTION
    local call nth count before
    build_app
    kill_many 2 first 100
    arctally-merge -q --compact spool
    kill_many 2 first 20
    train idle 3
    build_app
    train newest 1
    before=$(sum_text spool)
    cp -r spool start
    strace -o calls arctally-merge -q --compact spool
    for call in pwrite64 fdatasync fsync rename renameat renameat2 unlink unlinkat; do
        count=$(count_matches calls "^$call\\(")
        for ((nth = 1; nth <= count; nth++)); do
            rm -r spool
            cp -r start spool
            (strace -o /dev/null -e "trace=$call" -e "inject=$call:$1:when=$nth" \
                arctally-merge -q --compact spool || true) 2>/dev/null
            assert_eq "$before" "$(sum_text spool)" "the sum after $call number $nth"
            arctally-merge -q --compact spool
            assert_eq "$before" "$(sum_text spool)" "the sum after the next compaction"
            assert_files 3 '*.dyn' spool
            assert_files 0 '*.tmp' spool
        done
    done
    assert_between 4 100 "$(count_matches calls '^unlink')" 'files removed'
}

define_test killed spoiled signal=KILL
! is_full_run || define_test disk_full spoiled error=ENOSPC

test_bad_input() {
    build_app
    kill_many 2 first 100
    echo junk >spool/bad.dyn
    assert_status 0 arctally-merge --compact .
    assert_contains stderr 'left 1 file that cannot be read'
    assert_exists spool/bad.dyn
    assert_refused 1 'found no spool' --compact app
    assert_refused 2 'whole spools' --compact --label=first spool
    assert_refused 2 'need --compact' --all-ended spool
    assert_status 1 poor_system locks-fail arctally-merge --compact spool
    assert_contains stderr 'locks do not work here'
}
