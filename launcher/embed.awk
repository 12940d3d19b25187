# SPDX-License-Identifier: GPL-3.0-or-later
# Turns an object into assembly for the COMDAT group `group`. `embed` gives it the object's bytes,
# then readelf's lists of sections, relocations and symbols.

function hex(text,    value, i) {
    for (i = 1; i <= length(text); i++)
        value = value * 16 + index("0123456789abcdef", substr(text, i, 1)) - 1
    return value
}

function start_of(section) {
    return ".L" group "." section
}

# Number, name, type, address, offset, size, entry size, flags, link, info and alignment.
function read_section(    flags, at, end, text) {
    sub(/^ *\[ */, "")
    sub(/\]/, "")
    if ($8 !~ /A/)
        return
    flags = "a" ($8 ~ /W/ ? "w" : "") ($8 ~ /X/ ? "x" : "") ($8 ~ /T/ ? "T" : "")
    NUMBER_OF[$2] = last_section = $1 + 0
    CONTENTS[$1] = sprintf(".pushsection %s,\"%sG\",%%%s,%s,comdat\n.balign %d\n%s:\n",
                           $2, flags, tolower($3), group, $NF, start_of($1))
    if ($3 == "NOBITS") {
        CONTENTS[$1] = CONTENTS[$1] ".zero " hex($6) "\n"
        return
    }
    end = hex($5) + hex($6)
    for (at = hex($5); at < end; at++) {
        text = text "\\" BYTES[at]
        if (length(text) >= 1024 || at + 1 == end) {
            CONTENTS[$1] = CONTENTS[$1] ".ascii \"" text "\"\n"
            text = ""
        }
    }
}

# Offset, symbol and type in one number, type's name, and at the end the addend with its sign.
function read_relocation() {
    relocations++
    SECTION[relocations] = relocated
    PLACE[relocations] = start_of(relocated) "+" hex($1) "," $3
    SYMBOL[relocations] = hex(substr($2, 1, 8))
    ADDEND[relocations] = $(NF - 1) "0x" $NF
    IS_USED[SYMBOL[relocations]] = 1
}

# Number, value, size, type, binding, visibility, and at the end the section and the name.
function read_symbol(    number, name, section, is_local, text) {
    number = $1 + 0
    name = $NF
    section = $(NF - 1)
    is_local = $5 == "LOCAL"
    if ($4 == "SECTION") {
        NAME[number] = start_of($7)
        return
    }
    if (is_local && !(number in IS_USED))
        return
    # The dots keep a local name apart from all that the compiler makes.
    NAME[number] = name = is_local ? group "." number "." name : name
    if (!is_local && (section != "UND" || $5 == "WEAK"))
        text = ".weak " name "\n"
    if ($6 == "HIDDEN")
        text = text ".hidden " name "\n"
    if (section == "UND") {
        imports = imports ".ifdef " name "\n.set " clash ",1\n.endif\n"
    } else {
        text = text ".set " name "," start_of(section) "+" hex($2) "\n.size " name "," $3 "\n"
        if ($4 == "FUNC" || $4 == "OBJECT")
            text = text ".type " name ",STT_" $4 "\n"
    }
    # The source may define the same name, as arctally.h does for arctally_flush.
    symbols = symbols ".ifndef " name "\n" text ".endif\n"
}

BEGIN { clash = ".L" group ".clash" }

$1 == "bytes" {
    for (i = 2; i <= NF; i++)
        BYTES[size++] = $i
    next
}
/^ *\[ *[0-9]+\]/ { read_section(); next }
/^Relocation section/ { relocated = NUMBER_OF[substr($3, 7, length($3) - 7)] }
$3 ~ /^R_/ && $3 !~ /_NONE$/ { read_relocation() }
$1 ~ /^[0-9]+:$/ && $1 != "0:" { read_symbol() }

# A source with a static function of its own that is named like one of libc's would capture the
# runtime's calls. Its object goes without the runtime.
END {
    printf ".set %s,0\n%s.if !%s\n", clash, imports, clash
    for (i = 1; i <= relocations; i++)
        RELOCATIONS[SECTION[i]] = RELOCATIONS[SECTION[i]] ".reloc " PLACE[i] "," \
            NAME[SYMBOL[i]] ADDEND[i] "\n"
    for (i = 1; i <= last_section; i++)
        if (i in CONTENTS)
            printf "%s%s.popsection\n", CONTENTS[i], RELOCATIONS[i]
    printf "%s.endif\n", symbols
}
