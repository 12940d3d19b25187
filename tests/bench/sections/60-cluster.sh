# SPDX-License-Identifier: GPL-3.0-or-later
# A job of 10,000 ranks of objdump: what its spool holds, and what merging that costs.

readonly RANKS=10000 ESTIMATED_RANKS=100000 ROUNDS=3

run_ranks() { # FIRST STEP
    local rank
    for ((rank = $1; rank < RANKS; rank += $2)); do
        ARCTALLY_DIR=spool SLURM_JOB_ID=1 PMI_RANK=$rank \
            "$PROGRAMS/pgo/objdump/program" -d small.o >/dev/null
    done
}

# record_scaled TABLE ROW TOTAL UNIT UNIT-PER-RANK [SPREAD]: a rank's unit is a thousandth.
record_scaled() {
    record "$1" "$2" '10,000 ranks' "$3" "$4" "${6-}"
    record "$1" "$2" 'per rank' "$(calculate "1000 * $3 / $RANKS")" "$5"
    record "$1" "$2" '100,000 ranks (estimate)' "$(calculate "$3 * $ESTIMATED_RANKS / $RANKS")" "$4"
}

record_size() { # ROW BYTES
    record_scaled cluster-spool "$1" "$(calculate "$2 / 1e6")" MB kB
}

record_merge() { # ROW NAME
    local time spread
    read -r time spread < <(time_of "$2")
    cmp one.dpi "$2.dpi" || die "$1: the output differs from that of one thread"
    record_scaled cluster-merge-elapsed "$1" "$time" s ms "$spread"
    read -r time spread < <(awk -F , -v name="$2" '$1 == name { print $5 + $6 }' times.csv |
        median_and_spread)
    record_scaled cluster-merge "$1" "$time" s ms "$spread"
}

measure() {
    local merge="'$BUILD/bin/arctally-merge' -q" spread="'$BUILD/tests/mpich/arctally-merge-mpi' -q"
    local mpiexec='env UCX_TLS=self,sm mpiexec.mpich -launcher fork -localhost 127.0.0.1'
    build_objdump pgo
    gcc -O2 -c "$DATA/cases/return_main.c" -o small.o
    run_ranks 0 2 &
    run_ranks 1 2
    wait $!

    /usr/bin/time -f %M -o peak "$BUILD/bin/arctally-merge" -j 1 -o one.dpi spool 2>summary
    grep -q "merged $RANKS files, skipped 0" summary || die "$(<summary)"
    record_size 'the spool on disk' "$(du -sB 1 spool | cut -f 1)"
    record_size 'the merged .dpi' "$(stat -c %s one.dpi)"
    record_size "the merge's peak memory" "1024 * $(<peak)"

    time_commands $ROUNDS 1 \
        one "$merge -j 1 -o one.dpi spool" \
        two "$merge -j 2 -o two.dpi spool" \
        mpi-one "$mpiexec -n 1 $spread -o mpi-one.dpi spool" \
        mpi-two "$mpiexec -n 2 $spread -o mpi-two.dpi spool"
    record_merge 'arctally-merge, 1 thread' one
    record_merge 'arctally-merge, 2 threads' two
    record_merge 'arctally-merge-mpi, 1 rank' mpi-one
    record_merge 'arctally-merge-mpi, 2 ranks' mpi-two
    rm -r spool
}
