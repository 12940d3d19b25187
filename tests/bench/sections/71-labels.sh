# SPDX-License-Identifier: GPL-3.0-or-later
# Coverage by test in a program of 100,000 functions: the cost of a label, and of each query.

readonly LABELS=10000 DUMPS=50

write_labelled_program() {
    mkdir src
    awk 'BEGIN {
        for (object = 0; object < 200; object++) {
            file = "src/part" object ".c"
            for (i = 0; i < 500; i++)
                printf "static int f%d_%d(int x)\n{\n    if (x > 1)\n        return %d;\n    return x;\n}\n",
                    object, i, i >file
            printf "int (*const part%d[])(int) = {", object >file
            for (i = 0; i < 500; i++)
                printf "f%d_%d, ", object, i >file
            print "};" >file
            close(file)
            print "extern int (*const part" object "[])(int);" >"src/objects.c"
            names = names "part" object ", "
        }
        print "int (*const *const objects[])(int) = {" names "};" >"src/objects.c"
    }'
    cp "$ROOT/testsuite-data/labels/bench.c" src
}

build_labelled_program() ( # FOLDER COMPILER...
    mkdir "$1"
    cd "$1" || exit
    printf '%s\n' ../src/*.c | xargs -n 10 -P "$(nproc)" "${@:2}" --coverage -fPIC -I"$BUILD/include" -c
    "${@:2}" --coverage ./*.o -o bench
)

# With these, the program has ten times the functions.
build_nine_copies() {
    local copy
    arctally gcc --coverage -shared ours/{objects,part*}.o -o copy1.so
    for copy in {2..9}; do
        cp copy1.so "copy$copy.so"
    done
}

# usage_of COMMAND...: prints its CPU seconds and its peak memory in KB.
usage_of() {
    command time -o usage -f '%U %S %M' "$@" >output
    awk '{ print $1 + $2, $3 }' usage
}

# record_per_test ROW TESTS FOLDER MODE [LIBRARY...]: less what the same run costs with no label or dump.
record_per_test() {
    local plain seconds size
    rm -rf spool test*
    read -r plain _ < <(usage_of env ARCTALLY_DIR=spool "$3/bench" none "$2" "${@:5}")
    rm -rf spool
    read -r seconds _ < <(usage_of env ARCTALLY_DIR=spool "$3/bench" "$4" "$2" "${@:5}")
    size=$(find . \( -path './spool/*.dyn' -o -path './test*.gcda' \) -printf '%s\n' | awk '{ sum += $1 } END { print sum }')
    record labels "$1" 'CPU for each test' "$(calculate "1000 * ($seconds - $plain) / $2")" ms
    record labels "$1" 'bytes for each test' "$(calculate "$size / 1000 / $2")" KB
}

record_query() { # ROW ARGUMENT...
    local input seconds memory
    for input in spool all.dpi; do
        read -r seconds memory < <(usage_of arctally-report tests "${@:2}" "$input")
        record label-queries "$1" "${input#all}: CPU" "$seconds" s
        record label-queries "$1" "${input#all}: memory" "$((memory / 1024))" MB
    done
}

measure_labels() {
    record_per_test 'libgcov: dump and reset' "$DUMPS" stock dump
    record_per_test arctally_label "$LABELS" ours label
    arctally-merge -q -o all.dpi spool
    sed '100s/return/return 1 +/' src/part7.c | diff -u src/part7.c - >change.patch || true
    record_query 'every test'
    record_query --line --line=part7.c:100
    record_query --function --function=f7_16
    record_query --patch --patch=change.patch
    record_query --minimal --minimal
    record_per_test 'arctally_label, ten times the size' "$LABELS" ours label ./copy*.so
}

measure() {
    write_labelled_program
    build_labelled_program ours arctally gcc
    build_labelled_program stock gcc
    build_nine_copies
    measure_labels
}
