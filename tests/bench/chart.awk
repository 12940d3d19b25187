# SPDX-License-Identifier: GPL-3.0-or-later
# Draws the means of figures.tsv's main tables as bars, in SVG. Each panel has a scale of its own.

function text(x, y, attributes, words) {
    body = body sprintf("<text x=\"%d\" y=\"%d\"%s>%s</text>\n", x, y, attributes, words)
}

function panel(table, title,    i, size, label) {
    if (!count[table])
        return
    text(12, height += 30, " font-weight=\"bold\"", title)
    for (i = 1; i <= count[table]; i++) {
        label = labels[table, i]
        size = BAR_WIDTH * (extra[table, i] > 0 ? extra[table, i] / largest[table] : 0)
        text(LABEL_WIDTH - 8, height += 22, " text-anchor=\"end\"", label)
        body = body sprintf("<rect x=\"%d\" y=\"%d\" width=\"%.1f\" height=\"16\" fill=\"%s\"/>\n",
                            LABEL_WIDTH, height - 13, size, label ~ /arctally/ ? OURS : THEIRS)
        text(LABEL_WIDTH + size + 6, height, "", sprintf("%+.0f%%", 100 * extra[table, i]))
    }
    height += 6
}

BEGIN {
    FS = "\t"
    LABEL_WIDTH = 230
    BAR_WIDTH = 400
    OURS = "#0b6bcb"
    THEIRS = "#a3abb5"
}

$3 == "mean" {
    labels[$1, ++count[$1]] = $2
    extra[$1, count[$1]] = $4 - 1
    if ($4 - 1 > largest[$1])
        largest[$1] = $4 - 1
}

END {
    panel("instructions", "Extra instructions, one thread")
    panel("two-threads", "Extra wall time, two threads")
    printf "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\"",
           LABEL_WIDTH + BAR_WIDTH + 70, height + 12
    print " font-family=\"sans-serif\" font-size=\"13\" fill=\"#1f2328\">"
    print "<rect width=\"100%\" height=\"100%\" fill=\"white\"/>"
    print body "</svg>"
}
