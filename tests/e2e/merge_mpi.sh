# SPDX-License-Identifier: GPL-3.0-or-later
# arctally-merge-mpi gives what arctally-merge gives: the same bytes, summary and messages.

# shellcheck source=tests/e2e/mpi.bash
source "$ROOT/tests/e2e/mpi.bash"

MERGE=$BUILD/tests/mpich/arctally-merge-mpi

build_app() { # [FLAG...]
    arctally gcc -O2 -fprofile-generate -ftest-coverage "$@" "$DATA/cases/return_main.c" -o app
}

fill_spool() { # SPOOL FIRST-RANK LAST-RANK
    local rank
    for ((rank = $2; rank <= $3; rank++)); do
        ARCTALLY_DIR=$1 PMI_RANK=$rank ./app
    done
}

merge_on() { # RANKS ARGUMENT...
    mpiexec_mpich -n "$1" "$MERGE" "${@:2}"
}

# Each rank starts in a folder of its own, so that `spool` is another on each, as on a node's disk.
merge_on_nodes() { # 'FOLDER...' ARGUMENT...
    local node line=()
    for node in $1; do
        line+=(: -n 1 -wdir "$PWD/$node" "$MERGE" "${@:2}")
    done
    mpiexec_mpich "${line[@]:1}"
}

keep_result() { # FOLDER
    mkdir "$1"
    sed 's/arctally-merge-mpi/arctally-merge/g' stderr >"$1/stderr"
    mv stdout "$1"
    find . -maxdepth 1 -name 'out*' -exec mv -t "$1" {} +
}

# assert_like_local STATUS RANKS ARGUMENT...: the output is `out` or `out.dpi`.
assert_like_local() {
    rm -rf local spread
    assert_status "$1" arctally-merge "${@:3}" <"${INPUT-/dev/null}"
    keep_result local
    assert_status "$1" merge_on "${@:2}" <"${INPUT-/dev/null}"
    keep_result spread
    assert_same local spread
}

test_shared_spool() {
    local ranks
    build_app
    fill_spool spool 0 39
    for ranks in 1 2 5; do
        assert_like_local 0 "$ranks" --json -o out.dpi spool
    done
    arctally-merge -q spread/out.dpi
    assert_calls 40000 hot

    assert_status 0 merge_on 3 -v -o out.dpi spool
    assert_eq 40 "$(grep -c reading stderr)" "the files read"
    assert_eq '0 1 2' "$(grep -oP 'on rank \K\d' stderr | sort -u | xargs)" "the ranks that read"
}

test_portable() {
    build_app
    fill_spool a/spool 0 4
    fill_spool b/spool 5 7
    assert_like_local 0 3 --portable -o out.dpi a/spool b/spool
    merge_on_nodes 'a b' --portable -o "$PWD/nodes.dpi" spool
    assert_same local/out.dpi nodes.dpi
    arctally-dump nodes.dpi >listing
    assert_matches listing '^function hot .* calls=8000,'
    assert_status 1 merge_on 2 --portable -o out.dpi nodes.dpi a/spool
    assert_matches stderr "nodes.dpi: .*'arctally-merge --portable'"
}

test_open_mpi() {
    build_app
    fill_spool spool 0 19
    arctally-merge -q -o local.dpi spool
    mpiexec_openmpi -n 3 "$BUILD/tests/openmpi/arctally-merge-mpi" -q -o spread.dpi spool
    assert_same local.dpi spread.dpi
}

test_launcher_of_another_mpi() {
    build_app
    fill_spool spool 0 1
    UCX_TLS=self,sm assert_status 1 mpiexec_openmpi -n 2 "$MERGE" -o out.dpi spool
    assert_contains stderr "started as one of 2 processes, but its MPI (MPICH"
    assert_absent out.dpi
}

# Started so, a process learns its rank from PMI_ID, and is not told how many there are.
test_pmi_port() {
    build_app
    ARCTALLY_DIR=a mpiexec_mpich -pmi-port -n 2 ./app
    assert_eq '0 1' "$(arctally-dump --json a | jq '.files[].inputs[].rank' | sort | xargs)" ranks
    fill_spool b 2 2
    mpiexec_mpich -pmi-port -n 1 "$MERGE" -o out.dpi a : -n 1 "$MERGE" -o out.dpi b
    mpiexec_mpich -pmi-port -n 1 "$MERGE" out.dpi
    assert_calls 3000 hot
    rm out.dpi
    assert_status 1 mpiexec_mpich -pmi-port -n 2 "$BUILD/tests/openmpi/arctally-merge-mpi" -o out.dpi a
    assert_contains stderr 'finds no other'
    assert_absent out.dpi
}

# Two ranks share the first node, and the job never ran on the last.
test_a_spool_on_each_node() {
    build_app
    mkdir idle
    fill_spool a/spool 0 9
    fill_spool b/spool 10 14
    arctally-merge -q -o local.dpi a/spool b/spool
    assert_status 0 merge_on_nodes 'idle a b a' -o "$PWD/out.dpi" spool
    assert_contains stderr 'merged 15 files, skipped 0;'
    assert_same local.dpi out.dpi

    rm out.dpi
    mpiexec_mpich -n 1 "$MERGE" -o out.dpi a/spool : -n 1 "$MERGE" -o out.dpi b/spool
    assert_same local.dpi out.dpi

    assert_status 2 merge_on_nodes 'a b' spool
    assert_contains stderr 'merge with -o all.dpi'
}

# Rank 0 is on the file server. A .gcda has no id, so it would count again if two ranks read it.
test_network_file_system() {
    build_app
    fill_spool spool 0 9
    GCOV_PREFIX=tree GCOV_PREFIX_STRIP=99 ./app
    arctally-merge -q -o local.dpi spool tree
    assert_status 0 mpiexec_mpich -n 1 "$MERGE" -o out.dpi spool tree : \
        -n 2 poor_system nfs "$MERGE" -o out.dpi spool tree
    assert_contains stderr 'merged 11 files, skipped 0;'
    assert_same local.dpi out.dpi
}

test_options_and_other_inputs() {
    build_app
    fill_spool spool 0 11
    fill_spool more 20 23
    arctally-merge -q -o more.dpi more
    GCOV_PREFIX=tree GCOV_PREFIX_STRIP=99 ./app
    assert_like_local 0 3 -j 2 -o out --strip=2 --rank=2-7 --scale=1/2 spool
    assert_like_local 0 3 -o out.dpi -w 3,2,1 spool more.dpi tree tree
    find spool -name '*.dyn' >list
    INPUT=list assert_like_local 0 3 -o out.dpi -
    INPUT=more.dpi assert_like_local 0 2 -o out.dpi - spool
}

test_in_place() {
    build_app
    fill_spool spool 0 3
    merge_on 2 spool
    arctally-merge spool
    assert_calls 4000 hot
}

test_spool_beside_the_files_that_it_was_merged_into() {
    mkdir build
    build_app
    fill_spool build/spool 0 9
    GCOV_PREFIX=build GCOV_PREFIX_STRIP=99 ./app
    arctally-merge -q --remap="$PWD=$PWD/build" build/spool
    fill_spool build/spool 8 11
    assert_like_local 0 3 -o out.dpi build
    arctally-merge -q spread/out.dpi
    assert_calls 15000 hot app*.gcda
}

test_labels_are_kept() {
    local rank
    build_app
    for rank in {0..11}; do
        ARCTALLY_LABEL=test$rank fill_spool spool "$rank" "$rank"
    done
    assert_like_local 0 3 --keep-labels -o out.dpi spool
    assert_status 0 arctally-report tests --format=names spread/out.dpi
    assert_eq 12 "$(grep -c '^test' stdout)" 'the labels'
}

# The rank is held up as it opens a .dyn, until a compaction has come and gone.
test_compaction_meanwhile() {
    local file job held=()
    build_app
    fill_spool spool 0 19
    for file in spool/*/*.dyn; do
        held+=(-P "$file")
    done
    held=(strace -f -o trace -e trace=openat -e inject=openat:signal=STOP:when=1 "${held[@]}")
    assert_status 1 mpiexec_mpich -n 1 "$MERGE" -o out.dpi spool : \
        -n 1 "${held[@]}" "$MERGE" -o out.dpi spool &
    job=$!
    until grep -qs 'stopped by' trace; do sleep 0.05; done
    arctally-merge -q --compact spool
    kill -CONT "$(awk '/stopped by/ { print $1; exit }' trace)"
    wait "$job"
    assert_contains stderr 'was being compacted'
    assert_absent out.dpi
    assert_like_local 0 2 -o out.dpi spool
}

test_corrupt_files() {
    local files
    build_app
    fill_spool spool 0 19
    mapfile -t files < <(find spool -name '*.dyn')
    truncate -s 50 "${files[@]:0:4}"
    assert_like_local 1 3 -o out.dpi spool missing
    assert_absent spread/out.dpi
    assert_like_local 1 3 --max-skipped=10% -o out.dpi spool
    assert_like_local 0 3 --max-skipped=20% --json -o out.dpi spool
    assert_contains spread/stderr 'merged 16 files, skipped 4'
}

# No rank has both builds, or both copies.
test_old_builds_and_copies_on_other_ranks() {
    build_app -O0 -fno-profile-values
    fill_spool old/spool 0 2
    build_app
    fill_spool new/spool 0 3
    cp -r new copy
    fill_spool new/spool 2 5
    mkdir sum
    arctally-merge -q -o sum/spool/all.dpi copy/spool
    assert_status 0 arctally-merge -o "$PWD/local.dpi" {old,copy,new,sum}/spool
    assert_contains stderr 'merged 6 files, skipped 0, 5 repeated another input, 3 wholly stale'
    assert_status 0 merge_on_nodes 'old copy new sum' -o "$PWD/out.dpi" spool
    assert_contains stderr 'merged 6 files, skipped 0, 5 repeated another input, 3 wholly stale'
    assert_same local.dpi out.dpi
}

test_help_has_its_own_examples() {
    assert_status 0 "$MERGE" --help
    assert_matches stdout '^  mpiexec .* arctally-merge-mpi '
    assert_lacks stdout 'arctally-merge '
}

test_wrong_usage_is_reported_once() {
    assert_like_local 2 3 --scale=much -o out.dpi spool
}

# The rank is killed as it opens its first .dyn, when the others may have sent their sums.
test_death_of_a_rank() {
    local file victim=()
    build_app
    fill_spool spool 0 39
    cp -r spool before
    for file in spool/*/*.dyn; do
        victim+=(-P "$file")
    done
    victim=(strace -o /dev/null -e trace=openat -e inject=openat:signal=KILL "${victim[@]}")
    ! mpiexec_mpich -n 2 "$MERGE" -o out.dpi spool : \
        -n 1 "${victim[@]}" "$MERGE" -o out.dpi spool >job.log 2>&1 || fail "the merge should fail"
    assert_contains job.log 'signal 9'
    assert_eq '' "$(find . -name 'out*')" "what is left of the output"
    assert_same before spool
}

test_make_goes_on_without_mpi_and_libelf() {
    make -C "$ROOT" -n BUILD="$PWD/build" MPICC=no-mpicc HAS_ELFUTILS= >plan
    assert_contains plan 'arctally-merge-mpi is not built'
    assert_contains plan 'arctally-doctor is not built'
    assert_lacks plan 'mpi/main|doctor/main'
    assert_contains plan merge/main
}
