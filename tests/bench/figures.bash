# SPDX-License-Identifier: GPL-3.0-or-later
# The results of a run: one line of figures.tsv for each cell of each table.

FIGURES=$RESULTS/figures.tsv

calculate() { # AWK-EXPRESSION
    awk "BEGIN { printf \"%.10g\\n\", ($1) }"
}

# record TABLE ROW COLUMN VALUE [UNIT [SPREAD]]
# UNIT is `extra` (a ratio, shown as the percentage above 1), `x`, `text`, or a word such as ms.
# SPREAD is a fraction of the value.
record() {
    printf '%s\t%s\t%s\t%s\t%s\t%s\n' "$1" "$2" "$3" "$4" "${5-}" "${6-}" >>"$FIGURES"
}

recorded() { # TABLE ROW COLUMN
    awk -F '\t' -v table="$1" -v row="$2" -v column="$3" '
        $1 == table && $2 == row && $3 == column { print $4; found = 1 }
        END { exit !found }' "$FIGURES"
}

# record_mean TABLE ROW: adds the column `mean`, which is geometric.
record_mean() {
    local mean unit
    read -r mean unit < <(awk -F '\t' -v table="$1" -v row="$2" '
        $1 == table && $2 == row { sum += log($4); count++; unit = $5 }
        END { printf "%.10g %s\n", exp(sum / count), unit }' "$FIGURES")
    record "$1" "$2" mean "$mean" "$unit"
}

table_names() {
    awk -F '\t' '!seen[$1]++ { print $1 }' "$FIGURES"
}

print_table() { # TABLE
    awk -v table="$1" -f "$ROOT/tests/bench/table.awk" "$FIGURES"
}
