# SPDX-License-Identifier: GPL-3.0-or-later
# Reads profile_text, and adds up the copies that an inline function has in several objects.
# Prints a line for each counter that is not 0, and for each function's place in the order of first
# runs. Sort the output before comparing it.

function add_values(    field, site, pair) {
    for (field = 2; field <= NF; field++) {
        site += ($field ~ /^total=/)
        split($field, pair, /[=:]/)
        sums[name " " $1 " site " site " " pair[1]] += pair[2]
    }
}

$1 == "FUNCTION" { name = $0; next }
$1 == "file" || $1 == "OBJECT_SUMMARY" { next }
$1 == "topn" || $1 == "indirect_call" { add_values(); next }

$1 == "time_profiler" {
    if ($2 && (!(name in first) || $2 < first[name]))
        first[name] = $2 + 0
    next
}

{
    for (field = 2; field <= NF; field++)
        sums[name " " $1 " " field - 1] += $field
}

END {
    for (counter in sums)
        if (sums[counter])
            printf "%s: %.0f\n", counter, sums[counter]
    for (name in first) {
        place = 1
        for (other in first)
            place += first[other] < first[name]
        print name, "first run:", place
    }
}
