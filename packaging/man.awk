# SPDX-License-Identifier: GPL-3.0-or-later
# Turns a page of docs/ into a man page, so that installing needs no converter. It knows the
# Markdown that the docs use. Tables become lists, since theirs are too wide for a terminal.
# Reads pages.txt, then the page; `manual` sets the variables.

# An ASCII terminal would drop some superscripts, and so show another number.
function spell_powers(text,    digits, i) {
    split("⁰ ¹ ² ³ ⁴ ⁵ ⁶ ⁷ ⁸ ⁹", digits, " ")
    gsub(/(⁰|¹|²|³|⁴|⁵|⁶|⁷|⁸|⁹)+/, "^&", text)
    for (i = 1; i in digits; i++)
        gsub(digits[i], i - 1, text)
    return text
}

function escape(text,    result, at, character) {
    text = spell_powers(text)
    for (at = 1; at <= length(text); at++) {
        character = substr(text, at, 1)
        result = result (character in ESCAPES ? ESCAPES[character] : character)
    }
    return result
}

# A long path or flag may be broken after a slash, and is never hyphenated.
function code(text) {
    text = escape(text)
    if (length(text) > 30)
        gsub(/\//, "/\\:", text)
    return "\\fB" text "\\fR"
}

function link(label, target,    page) {
    page = target
    sub(/\.md(#.*)?$/, "", page)
    if (target ~ /^#/)
        return prose(label)
    if (page in PAGE_OF)
        return label == target ? PAGE_OF[page] : prose(label) " in " PAGE_OF[page]
    return label == target ? code(target) : prose(label) " (" code(target) ")"
}

function prose(text,    result, token, middle) {
    while (match(text, /`[^`]+`|\*\*[^*]+\*\*|!?\[[^]]*\]\([^)]*\)/)) {
        result = result escape(substr(text, 1, RSTART - 1))
        token = substr(text, RSTART, RLENGTH)
        text = substr(text, RSTART + RLENGTH)
        if (token ~ /^`/) {
            result = result code(substr(token, 2, length(token) - 2))
        } else if (token ~ /^\*/) {
            result = result "\\fI" prose(substr(token, 3, length(token) - 4)) "\\fR"
        } else {
            sub(/^!?\[/, "", token)
            middle = index(token, "](")
            result = result link(substr(token, 1, middle - 1),
                                 substr(token, middle + 2, length(token) - middle - 2))
        }
    }
    return result escape(text)
}

# The zero-width character keeps a leading dot from being a request.
function put(text) {
    print "\\&" text
}

function end_paragraph() {
    if (paragraph != "")
        put(prose(paragraph))
    paragraph = ""
}

function cells_of(line, cells,    count, i) {
    gsub(/\\\|/, SUBSEP, line)
    gsub(/^\| *| *\|$/, "", line)
    count = split(line, cells, / *\| */)
    for (i = 1; i <= count; i++)
        gsub(SUBSEP, "|", cells[i])
    return count
}

function put_row(line,    cells, count, i) {
    count = cells_of(line, cells)
    print ".TP"
    put(prose(count > 2 && heads[1] != "" ? heads[1] ": " cells[1] : cells[1]))
    for (i = 2; i <= count; i++)
        if (cells[i] != "") {
            put(prose(count > 2 ? heads[i] ": " cells[i] : cells[i]))
            print ".br"
        }
}

function put_head(    lines, count, i) {
    printf ".TH %s %s %s \"arctally %s\" \"arctally manual\"\n", toupper(name), section, date, version
    print ".nr HY 0\n.nh\n.ad l\n.SH NAME\n" escape(name " - " summary)
    count = split(ENVIRON["help"], lines, "\n")
    if (count)
        print ".SH SYNOPSIS"
    for (i = 1; i <= count && sub(/^(Usage:| +or:)? +/, "", lines[i]); i++)
        put(escape(lines[i]) "\n.br")
    print ".SH DESCRIPTION"
}

BEGIN {
    split("\\ \\e - \\- ' \\(aq \" \\(dq ` \\(ga ~ \\(ti ^ \\(ha", pairs, " ")
    for (i = 1; i in pairs; i += 2)
        ESCAPES[pairs[i]] = pairs[i + 1]
}

NR == FNR {
    if ($0 !~ /^#/ && split($1, parts, ".") && parts[1] != name) {
        PAGE_OF[$2] = "\\fB" escape(parts[1]) "\\fR(" parts[2] ")"
        others = others (others ? ",\n" : "") PAGE_OF[$2]
    }
    next
}

FNR == 1 { put_head(); next }

/^ *```/ {
    end_paragraph()
    in_example = !in_example
    print in_example ? ".PP\n.RS 4\n.EX" : ".EE\n.RE"
    next
}
in_example { put(escape($0)); next }

!/^\|/ { rows = 0 }
/^ *$|^<!--|^!\[/ { end_paragraph(); next }
/^#+ / {
    end_paragraph()
    is_section = $1 == "##"
    gsub(/^#+ |`/, "")
    print is_section ? ".SH" : ".SS"
    put(escape(is_section ? toupper($0) : $0))
    next
}
/^\|/ {
    end_paragraph()
    if (++rows == 1)
        cells_of($0, heads)
    else if (rows > 2)
        put_row($0)
    next
}
/^ *([-*]|[0-9]+\.) / {
    end_paragraph()
    print ".IP " ($1 ~ /^[0-9]/ ? $1 : "\\(bu") " 4"
    sub(/^ *[^ ]+ /, "")
    paragraph = $0
    next
}
{
    if (paragraph == "")
        print ".PP"
    sub(/^ +/, "")
    paragraph = paragraph (paragraph == "" ? "" : " ") $0
}

END {
    end_paragraph()
    print ".SH SEE ALSO\n" others
    print ".PP\nThe whole manual is in \\fBshare/doc/arctally\\fR."
}
