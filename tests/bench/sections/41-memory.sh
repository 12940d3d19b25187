# SPDX-License-Identifier: GPL-3.0-or-later
# Memory for each of 256 live threads, in a program that has all of duktape's counters.

readonly THREADS=256

record_memory() { # VARIANT
    local resident reserved one_resident one_reserved
    ${COMMAND[$1]} "$DATA/threads/waves.c" "$PROGRAMS/$1/script/duktape.o" -lm -o "$1"
    read -r one_resident one_reserved < <("./$1" 1 1)
    read -r resident reserved < <("./$1" 1 $THREADS)
    record memory "${LABEL[$1]}" 'resident, per thread' \
        "$(calculate "($resident - $one_resident) / ($THREADS - 1)")" KB
    record memory "${LABEL[$1]}" 'address space, per thread' \
        "$(calculate "($reserved - $one_reserved) / ($THREADS - 1)")" KB
}

measure() {
    local name
    for_each_pair build_variant script 'plain gcov-pgo pgo'
    for name in plain gcov-pgo pgo; do
        record_memory "$name"
    done
}
