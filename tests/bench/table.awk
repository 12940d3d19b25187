# SPDX-License-Identifier: GPL-3.0-or-later
# Prints the table `table` of figures.tsv as Markdown that also lines up in a terminal.

function number(value) {
    if (value >= 100 || (value == int(value) && $5 == ""))
        return sprintf("%.0f", value)
    return sprintf(value >= 10 ? "%.1f" : "%.2f", value)
}

function cell(    text) {
    if ($5 == "text")
        return $4
    if ($5 == "extra")
        text = sprintf("%+.1f%%", 100 * ($4 - 1))
    else
        text = number($4) ($5 == "" || $5 == "x" ? "" : " ") $5
    return $6 == "" ? text : sprintf("%s (%.0f%%)", text, 100 * $6)
}

function put(row, column, text) {
    cells[row, column] = text
    if (length(text) > width[column])
        width[column] = length(text)
}

function print_row(row,    column) {
    printf "| %-" width[0] "s |", cells[row, 0]
    for (column = 1; column <= columns; column++)
        printf " %" width[column] "s |", cells[row, column]
    print ""
}

function print_rule(    column, dashes) {
    for (column = 0; column <= columns; column++) {
        dashes = sprintf("%" (width[column] + 1) "s", "")
        gsub(/ /, "-", dashes)
        printf "|%s%s", dashes, column ? ":" : "-"
    }
    print "|"
}

BEGIN { FS = "\t" }

$1 == table {
    if (!($2 in row_of))
        put(row_of[$2] = ++rows, 0, $2)
    if (!($3 in column_of))
        put(0, column_of[$3] = ++columns, $3)
    put(row_of[$2], column_of[$3], cell())
}

END {
    print_row(0)
    print_rule()
    for (row = 1; row <= rows; row++)
        print_row(row)
}
