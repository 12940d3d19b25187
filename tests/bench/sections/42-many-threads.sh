# SPDX-License-Identifier: GPL-3.0-or-later
# What it costs to start very many threads, and many threads in many instrumented libraries.

readonly ROUNDS=3

build_throng() ( # VARIANT
    local number
    mkdir -p "$1"
    cd "$1" || exit
    ${COMMAND[$1]} -fPIC -Dstatic= -shared "$DATA/faults/idle.c" -o library0.so
    for number in {1..99}; do cp library0.so "library$number.so"; done
    ${COMMAND[$1]} -pthread "$DATA/threads/throng.c" -o throng
)

record_throng() { # THREADS LIBRARIES
    local name column="$1 threads in $2"
    (($2 == 1)) && column+=" library" || column+=" libraries"
    time_commands $ROUNDS 1 gcov-pgo "env -C gcov-pgo ./throng $1 $2" pgo "env -C pgo ./throng $1 $2"
    for name in gcov-pgo pgo; do
        record many-threads "${LABEL[$name]}: processor time" "$column" \
            "$(awk -F , -v name="$name" '$1 == name { print 1000 * ($5 + $6) }' times.csv |
                median_and_spread | cut -d ' ' -f 1)" ms
        record many-threads "${LABEL[$name]}: mappings" "$column" \
            "$(env -C "$name" ./throng "$1" "$2")" ''
    done
}

measure() {
    build_throng gcov-pgo
    build_throng pgo
    record_throng 5000 1
    record_throng 20000 1
    record_throng 400 100
}
