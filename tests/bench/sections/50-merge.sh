# SPDX-License-Identifier: GPL-3.0-or-later
# Merging runs of objdump, beside llvm-profdata and gcov-tool.

readonly RUNS=1000 MANY_RUNS=10000 TREES=50 TURNS=5

# make_runs VARIANT FIRST LAST SETTING...: these runs, whose number replaces {} in the settings.
make_runs() {
    local options=(-d -h -t -x) i
    for i in "${!options[@]}"; do
        seq $(($2 + i)) ${#options[@]} "$3" | xargs -P "$(nproc)" -I {} \
            env "${@:4}" "$PROGRAMS/$1/objdump/program" "${options[i]}" small.o >/dev/null
    done
}

write_scripts() {
    cat >in-place <<END
rm -f '$PROGRAMS/pgo/objdump'/*.gcda '$PROGRAMS/pgo/objdump'/*.receipts
exec arctally-merge -q -j 2 spool
END
    cat >pair-by-pair <<END
rm -rf sum && cp -r trees/1 sum
for run in \$(seq 2 $TREES); do gcov-tool merge -o sum sum trees/\$run; done
END
}

peak_megabytes() { # COMMAND
    local words
    read -ra words <<<"$1"
    command time -o peak -f %M "${words[@]}"
    calculate "$(<peak) / 1024"
}

# record_merges NAME ROW RUNS COMMAND [NAME ROW RUNS COMMAND...]
record_merges() {
    local all=("$@") timed=() i time spread
    for ((i = 0; i < $#; i += 4)); do
        timed+=("${all[i]}" "${all[i + 3]}")
    done
    time_commands $TURNS 1 "${timed[@]}"
    while (($#)); do
        read -r time spread < <(time_of "$1")
        record merge "$2" runs "$3" text
        record merge "$2" 'wall time' "$(calculate "1000 * $time")" ms "$spread"
        record merge "$2" 'per run' "$(calculate "1000 * $time / $3")" ms
        record merge "$2" 'peak memory' "$(peak_megabytes "$4")" MiB
        shift 4
    done
}

measure() {
    local ours='arctally-merge -q -j 2' dpi='arctally-merge, to a .dpi'
    local many='arctally-merge, ten times the runs' in_place='arctally-merge, in place'
    build_objdump pgo gcov-pgo clang-pgo
    gcc -O2 -c "$DATA/cases/return_main.c" -o small.o
    make_runs pgo 1 $RUNS ARCTALLY_DIR=spool 'PMI_RANK={}'
    make_runs pgo $((RUNS + 1)) $MANY_RUNS ARCTALLY_DIR=more 'PMI_RANK={}'
    make_runs clang-pgo 1 $RUNS 'LLVM_PROFILE_FILE=raw/{}.profraw'
    make_runs gcov-pgo 1 $TREES 'GCOV_PREFIX=trees/{}' GCOV_PREFIX_STRIP=99
    [[ $(find spool more raw -name '*.dyn' -o -name '*.profraw' | wc -l) == $((MANY_RUNS + RUNS)) ]] ||
        die 'some run has no file of its own'
    printf '%s\n' trees/* >trees.list
    write_scripts

    record_merges \
        llvm llvm-profdata $RUNS 'llvm-profdata-19 merge -j 2 -o all.profdata raw' \
        dpi "$dpi" $RUNS "$ours -o all.dpi spool" \
        in-place "$in_place" $RUNS 'sh in-place' \
        many "$many" $MANY_RUNS "$ours -o many.dpi spool more" \
        gcov-tool "gcov-tool, libgcov's trees" $TREES 'sh pair-by-pair' \
        trees "arctally-merge, libgcov's trees" $TREES "$ours -o tree @trees.list"
    rm -r raw trees more
}
