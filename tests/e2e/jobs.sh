# SPDX-License-Identifier: GPL-3.0-or-later
# Eight ranks keep exactly 8,000 calls, however the job ends.

# shellcheck source=tests/e2e/mpi.bash
source "$ROOT/tests/e2e/mpi.bash"

build_ranks() { # MPI WRAPPER SOURCE
    mpi=$1
    source_file=$DATA/cases/$3
    compiler=("$2.$1" -O2 -fno-inline)
    arctally "${compiler[@]}" -fprofile-generate -ftest-coverage -c "$source_file" -o app.o
    arctally "${compiler[@]}" -fprofile-generate app.o -o app
}

run_ranks() { # COMMAND...
    ARCTALLY_DIR=$PWD/spool "mpiexec_$mpi" -n 8 "$@"
}

assert_all_counted() { # ENDING
    arctally-merge -q spool
    assert_eq 8000 "$(calls_of hot app.gcda)" "the calls after '$1'"
    assert_eq '0 1 2 3 4 5 6 7' \
        "$(arctally-dump spool | grep -oP 'rank=\K\d+' | sort -n | xargs)" "the ranks after '$1'"
    "${compiler[@]}" -fprofile-use -Werror -Wmissing-profile -c "$source_file" -o app.o
    rm -r spool app.gcda
}

# As a scheduler does, to each rank. Those that ignore SIGTERM are left for SIGKILL.
end_by_signals() { # ENV-OPTION
    local ranks
    rm -f pids
    (! run_ranks env "$1" ./app wait >pids 2>job.log || fail "the job should have failed") &
    wait_for_lines 8 pids
    mapfile -t ranks <pids
    # Once one rank has gone, mpiexec may be quicker with the others.
    kill -TERM "${ranks[@]}" 2>/dev/null || true
    [[ $1 != --ignore* ]] || kill -KILL "${ranks[@]}" 2>/dev/null || true
    wait $!
}

check_endings() { # MPI WRAPPER SOURCE ENDING...
    local ending
    build_ranks "${@:1:3}"
    for ending in "${@:4}"; do
        case $ending in
        normal) run_ranks ./app ;;
        leave) run_ranks ./app leave >job.log 2>&1 || true ;;
        abort | segv) ! run_ranks ./app "$ending" >job.log 2>&1 || fail "the job should have failed" ;;
        term) end_by_signals --default-signal=TERM ;;
        kill) end_by_signals --ignore-signal=TERM ;;
        esac
        assert_all_counted "$ending"
    done
}

ENDINGS=(normal leave abort segv term kill)
define_test mpich_c check_endings mpich mpicc mpi.c "${ENDINGS[@]}"
define_test mpich_fortran check_endings mpich mpif90 mpi_fortran.f90 "${ENDINGS[@]}"

# Open MPI waits for seconds before it ends a job that has failed.
is_full_run || ENDINGS=(segv)
define_test openmpi_c check_endings openmpi mpicc mpi.c "${ENDINGS[@]}"
if is_full_run; then
    define_test openmpi_fortran check_endings openmpi mpif90 mpi_fortran.f90 "${ENDINGS[@]}"
fi

test_direct_mode() {
    build_ranks mpich mpicc mpi.c
    mpiexec_mpich -n 8 ./app
    assert_calls 8000 hot
}

test_one_line_for_each_rank_with_an_unwritable_spool() {
    build_ranks mpich mpicc mpi.c
    touch spool
    assert_status 0 run_ranks ./app
    assert_eq 8 "$(grep -c 'cannot write to this spool' stderr)" messages
    assert_eq 8 "$(wc -l <stderr)" lines
}
