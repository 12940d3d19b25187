# SPDX-License-Identifier: GPL-3.0-or-later
# arctally-report on the spool of a generated program of 100,000 functions, run as eight ranks.

readonly PARTS=100 FUNCTIONS_PER_PART=1000 RANKS=8 REPORT_ROUNDS=3
readonly WIDE=$BUILD/bench/programs/wide-report

# Each function has a loop, a branch and two call sites, and a C++ name for the report to demangle.
write_part() { # NUMBER
    awk -v part="$1" -v count=$FUNCTIONS_PER_PART 'BEGIN {
        print "long note(long value);"
        for (i = 0; i < count; i++) {
            printf "long step%d(long n) __asm__(\"_ZN6engine7part%03d8step%04dEl\");\n", i, part, i
            printf "long step%d(long n)\n{\n    long sum = 0;\n", i
            printf "    for (long i = 0; i < n * %d; i++)\n", 1 + count / (1 + (i * 7 + part) % count)
            printf "        if (i %% %d)\n            sum += note(i);\n", 2 + i % 5
            printf "    return sum + %s(n);\n}\n", i ? "step" i - 1 : "note"
        }
        printf "long part%d(long n) { return step%d(n); }\n", part, count - 1
    }'
}

write_main() {
    awk -v parts=$PARTS 'BEGIN {
        print "int atoi(const char *text);\nlong note(long value) { return value; }"
        for (i = 1; i <= parts; i++)
            printf "long part%d(long n);\n", i
        print "int main(int argc, char **argv)\n{"
        for (i = 1; i <= parts; i++)
            printf "    part%d(1 + (atoi(argv[1]) + %d) %% 7);\n", i, i
        print "}"
    }'
}

compile_part() { # NUMBER LEVEL
    write_part "$1" >"part$1.c"
    arctally gcc "$2" -fprofile-generate -c "part$1.c"
}

# It takes minutes, so it is kept until the plugin changes.
build_wide() (
    mkdir -p "$WIDE"
    cd "$WIDE" || exit
    if [[ ! main.o -nt $(arctally --print-plugin gcc) ]]; then
        for_each_pair compile_part "$(seq $PARTS)" -O0
        write_main >main.c
        arctally gcc -O0 -fprofile-generate -c main.c
    fi
    arctally gcc -fprofile-generate ./*.o -o program
)

# Unlike wall time, this says something on a busy machine too.
processor_time_of() { # NAME
    awk -F , -v name="$1" '$1 == name { print $5 + $6 }' times.csv | median_and_spread
}

measure_tables() {
    local view format commands=() time spread
    local views=(summary functions blocks calls ranks diff)
    for view in "${views[@]}"; do
        for format in text csv json; do
            commands+=("$view-$format"
                "arctally-report ${view/diff/diff other} --format=$format spool")
        done
    done
    time_commands $REPORT_ROUNDS 1 "${commands[@]}" \
        callgrind 'arctally-report callgrind -o - spool' html 'arctally-report html -o - spool'

    for view in "${views[@]}"; do
        for format in text csv json; do
            read -r time spread < <(time_of "$view-$format")
            record report-tables "\`$view\`" $format "$time" s "$spread"
            read -r time spread < <(processor_time_of "$view-$format")
            record report-processor "\`$view\`" $format "$time" s "$spread"
        done
    done
    for view in callgrind html; do
        read -r time spread < <(time_of $view)
        record report-files "Write the \`$view\` file" measured "$time" s "$spread"
    done
}

measure_page() {
    local action seconds
    arctally-report html -o page.html spool
    record report-files 'Size of the page' measured "$(calculate "$(stat -c %s page.html) / 1e6")" MB
    PYTHONPATH=$ROOT/tests/harness python3 -B "$ROOT/tests/bench/page.py" page.html >actions
    while read -r seconds action; do
        record report-files "In Chromium: $action" measured "$seconds" s
    done <actions
}

measure() {
    local rank
    build_wide
    for ((rank = 0; rank < RANKS; rank++)); do
        ARCTALLY_DIR=spool PMI_RANK=$rank "$WIDE/program" $rank
    done
    ARCTALLY_DIR=other "$WIDE/program" 3
    measure_tables
    measure_page
}
