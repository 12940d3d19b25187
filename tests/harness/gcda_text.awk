# SPDX-License-Identifier: GPL-3.0-or-later
# Turns `gcov-dump -l` into one line a record; see gcda_text in profile.bash.
# Counters stay strings, since awk's numbers have only 53 bits.

# The word at `at` starts a list: total, length, then pairs of value and count.
function sorted_list(at,    size, i, j, pair, pairs, text) {
    size = words[at + 1] + 0
    for (i = 0; i < size; i++) {
        pair = words[at + 2 + 2 * i] ":" words[at + 3 + 2 * i]
        for (j = i; j > 0 && pairs[j - 1] > pair; j--)
            pairs[j] = pairs[j - 1]
        pairs[j] = pair
    }
    text = " total=" words[at]
    for (i = 0; i < size; i++)
        text = text " " pairs[i]
    return text
}

function end_record(    at, text) {
    if (kind == "topn" || kind == "indirect_call")
        for (at = 0; at < count; at += 2 + 2 * words[at + 1])
            text = text sorted_list(at)
    else
        for (at = 0; at < count; at++)
            text = text " " words[at]
    if (kind != "" && kind != "ior")
        print "  " kind text
    kind = ""
    count = 0
}

match($0, /:(OBJECT_SUMMARY|FUNCTION|COUNTERS) /) {
    end_record()
    # gcov-dump calls path counters "ior", after the way they merge.
    is_paths = ($0 ~ / 01b30000:/)
    $0 = substr($0, RSTART + 1)
    if ($1 == "COUNTERS")
        kind = is_paths ? "paths" : $2
    else
        print
    next
}

kind != "" && match($0, /: +[0-9]+: [-0-9 ]*$/) {
    $0 = substr($0, RSTART + 1)
    for (field = 2; field <= NF; field++)
        words[count++] = $field
}

END { end_record() }
