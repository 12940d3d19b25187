# SPDX-License-Identifier: GPL-3.0-or-later
# A coverage build that is stopped in mid-function shows what ran, and nothing that did not.

# stop WAY STATUS: leaves gcov's listing in `listing`.
stop() {
    rm -rf spool ./*.gcda
    ARCTALLY_DIR=spool assert_status "$2" ./app "$1"
    arctally-merge -q spool
    gcov --stdout app-loops.gcda >listing
    assert_matches listing '#####:.*/\* NEVER'
    assert_lacks listing '^ *[0-9]+\*?:.*/\* NEVER'
}

stopped_anywhere() { # FLAG...
    local way
    arctally gcc --coverage "$@" "$DATA/stopped/loops.c" -o app
    for way in main callee calls; do
        stop $way 137
        assert_matches listing "^ *[0-9]+\*?:.*RAN $way "
        assert_lacks listing "#####:.*RAN $way "
    done
    stop crash 139
    for way in 'overrun 139' 'longjmp 0'; do
        stop "${way% *}" "${way#* }"
        assert_between 65535 65537 "$(awk '/OVERRUN/ { print $1 + 0 }' listing)" "turns in $way"
    done
}

define_test O0 stopped_anywhere -O0
define_test O2 stopped_anywhere -O2
define_test O3_fPIC stopped_anywhere -O3 -fPIC
