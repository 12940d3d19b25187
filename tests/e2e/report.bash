# SPDX-License-Identifier: GPL-3.0-or-later
# What the tests of arctally-report share.

# build_shop [FLAG...]: makes ./shop from copies of its sources, which a test may then change.
build_shop() {
    [[ -e shop.c ]] || cp "$DATA"/report/{shop.h,shop.c,stock.c} .
    arctally gcc -O0 -fprofile-generate "$@" -c shop.c stock.c
    arctally gcc -fprofile-generate shop.o stock.o -o shop
}

# The same with libgcov, whose .gcda files hold no names.
build_stock_shop() {
    [[ -e shop.c ]] || cp "$DATA"/report/{shop.h,shop.c,stock.c} .
    gcc -O0 -fprofile-generate "$@" -c shop.c stock.c
    gcc -fprofile-generate shop.o stock.o -o shop
}

into() { # SPOOL [VARIABLE=VALUE...] COMMAND...
    env "ARCTALLY_DIR=$PWD/$1" "${@:2}"
}

# ask JQ-FILTER VIEW ARGUMENT...: prints the answers on one line, with a blank between them.
ask() {
    arctally-report --format=json "${@:2}" >answer.json
    jq -r "[$1] | map(tostring) | join(\" \")" answer.json
}

assert_answer() { # EXPECTED JQ-FILTER VIEW ARGUMENT...
    local answer
    answer=$(ask "${@:2}")
    assert_eq "$1" "$answer" "$2 of ${*:3}"
}

line_of() { # TEXT FILE
    grep -nF -- "$1" "$2" | cut -d : -f 1
}

# in_browser: runs the Python on its input, which can import tests/harness/browser.py.
in_browser() {
    PYTHONPATH=$ROOT/tests/harness python3 -B - "$@"
}
