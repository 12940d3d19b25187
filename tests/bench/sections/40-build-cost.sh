# SPDX-License-Identifier: GPL-3.0-or-later
# What instrumenting costs the build, relative to the same flags with libgcov.

compile_time() { # VARIANT WORKLOAD
    calculate "$(<"$PROGRAMS/$1/$2/compile-time")"
}

stripped_size() { # VARIANT WORKLOAD
    strip "$PROGRAMS/$1/$2/program" -o stripped
    stat -c %s stripped
}

record_cost() { # ROW MEASURE VARIANT PEER
    local workload
    for workload in "${WORKLOADS[@]}"; do
        record build-cost "$1" "$workload" \
            "$(calculate "$("$2" "$3" "$workload") / $("$2" "$4" "$workload")")" x
    done
    record_mean build-cost "$1"
}

measure() {
    local name
    # Objects kept from an earlier run are made again: their times are not from this one.
    for name in gcov-pgo pgo gcov-debug edges-debug; do
        [[ ! -d $PROGRAMS/$name ]] || find "$PROGRAMS/$name" -name inputs ! -path '*/objdump/inputs' \
            ! -newer "$RESULTS/machine.md" -delete
    done
    build_variants gcov-pgo pgo gcov-debug edges-debug
    record_cost 'PGO: compile time' compile_time pgo gcov-pgo
    record_cost 'PGO: binary size' stripped_size pgo gcov-pgo
    record_cost '-O0 --coverage: compile time' compile_time edges-debug gcov-debug
    record_cost '-O0 --coverage: binary size' stripped_size edges-debug gcov-debug
}
