# SPDX-License-Identifier: GPL-3.0-or-later
# The two instruments: valgrind for instructions, hyperfine for wall time.

# count_instructions COMMAND...: prints the count. Leaves the command's output in `output`, and
# cachegrind.out for cg_annotate.
count_instructions() {
    valgrind -q --tool=cachegrind --cache-sim=no --cachegrind-out-file=cachegrind.out \
        --log-file=valgrind.log "$@" >output
    sed -n 's/^summary: //p' cachegrind.out
}

# time_commands ROUNDS RUNS NAME COMMAND [NAME COMMAND...]
# The commands take turns, RUNS runs at a time, so that a slow spell of the machine meets them all.
# A COMMAND is split into words, but no shell runs it. Each turn's median goes to times.csv.
time_commands() {
    local rounds=$1 runs=$2 arguments=()
    while shift 2 && (($#)); do
        arguments+=(--command-name "$1" "$2")
    done
    : >times.csv
    while ((rounds-- > 0)); do
        hyperfine --shell=none --style=none --runs "$runs" --export-csv turn.csv \
            "${arguments[@]}" 2>hyperfine.log || die "$(<hyperfine.log)"
        tail -n +2 turn.csv >>times.csv
    done
}

# Prints the median of the numbers it reads, and their interquartile range as a fraction of it.
median_and_spread() {
    sort -g | awk '
        function quantile(share,    at) {
            at = 1 + share * (NR - 1)
            return value[int(at)] + (at - int(at)) * (value[int(at) + 1] - value[int(at)])
        }
        { value[NR] = $1 }
        END { print quantile(0.5), (quantile(0.75) - quantile(0.25)) / quantile(0.5) }'
}

# time_of NAME: the median seconds and the spread, from the last time_commands. NAME has no comma.
time_of() {
    awk -F , -v name="$1" '$1 == name { print $4 }' times.csv | median_and_spread
}

# slowdown_of NAME BASELINE: the same for the ratio within each turn, which a slow spell leaves alone.
slowdown_of() {
    awk -F , -v name="$1" -v baseline="$2" '
        $1 == name { times[++turns] = $4 }
        $1 == baseline { plain[++plain_turns] = $4 }
        END { for (turn = 1; turn <= turns; turn++) print times[turn] / plain[turn] }' times.csv |
        median_and_spread
}

# processor_time_ratio NAME BASELINE: as slowdown_of, for user and system time.
processor_time_ratio() {
    awk -F , -v name="$1" -v baseline="$2" '
        $1 == name { times[++turns] = $5 + $6 }
        $1 == baseline { plain[++plain_turns] = $5 + $6 }
        END { for (turn = 1; turn <= turns; turn++) print times[turn] / plain[turn] }' times.csv |
        median_and_spread
}
