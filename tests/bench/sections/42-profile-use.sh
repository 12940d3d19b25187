# SPDX-License-Identifier: GPL-3.0-or-later
# What it costs to compile from a .dpi of 100,000 functions, relative to stock -fprofile-use.

UNITS=1000 FUNCTIONS=100

write_unit() { # NUMBER EDIT
    awk -v unit="$1" -v count=$FUNCTIONS -v edit="$2" 'BEGIN {
        srand(unit)
        print "extern volatile int sink;"
        for (i = 0; i < count; i++) {
            printf "int f%d_%d(int n) { %s", unit, i, edit
            for (j = int(rand() * 4); j >= 0; j--)
                printf " if (n %% %d) sink += %d;", 2 + rand() * 9, rand() * 999
            printf " for (int k = 0; k < n; k++) sink ^= k * %d; return n; }\n", rand() * 999
        }
        printf "void unit%d(int n) {", unit
        for (i = 0; i < count; i++) printf " f%d_%d(n + %d);", unit, i, rand() * 50
        print " }" }' >"unit$1.c"
}

# Only the first unit is timed, so the others are not optimised.
compile_filler() { # NUMBER
    write_unit "$1" ''
    arctally gcc -fprofile-generate -c "unit$1.c"
}

train_large_program() {
    local unit
    for_each_pair compile_filler "$(seq 2 $UNITS)" -
    write_unit 1 ''
    arctally gcc -O2 -fprofile-generate -c unit1.c
    {
        echo 'volatile int sink; int main(void) { for (int n = 0; n < 9; n++) {'
        for ((unit = 1; unit <= UNITS; unit++)); do
            echo "void unit$unit(int); unit$unit(n);"
        done
        echo '} }'
    } >main.c
    arctally gcc -fprofile-generate main.c unit*.o -o program
    ./program
}

# Adds a real unit to the program's profile, and leaves its .gcda for stock GCC.
train_real_unit() {
    build_workload demangle arctally gcc -O2 -fprofile-generate
    ./program >output
}

record_compile_time() { # ROW STOCK-ARGUMENTS OUR-ARGUMENTS
    local ratio spread
    time_commands "${ROUNDS:-15}" 1 stock "gcc -O2 -fprofile-use $2" ours "$OURS $3"
    read -r ratio spread < <(processor_time_ratio ours stock)
    record profile-use "$1" "processor time, relative to stock GCC's" "$ratio" x "$spread"
}

measure() {
    local sources source_flags real OURS='arctally gcc -O2 -fprofile-use=app.dpi'
    train_large_program
    train_real_unit
    arctally-merge --quiet --portable -o app.dpi .
    record profile-use-size "$((UNITS * FUNCTIONS)) functions" 'size of the .dpi' \
        "$(calculate "$(stat -c %s app.dpi) / 1024")" KiB

    describe_workload demangle
    real="${source_flags[*]@Q} -c '${sources[1]}'"
    record_compile_time "libiberty's demangler" "$real" "$real"
    record_compile_time 'A unit of 100 small functions' '-c unit1.c' '-c unit1.c'

    # Stock GCC gets a fresh profile of the edited unit.
    write_unit 1 'if (n == sink) sink = 1;'
    rm unit1.gcda
    arctally gcc -O2 -fprofile-generate -c unit1.c
    arctally gcc -fprofile-generate main.c unit*.o -o program
    ./program
    record_compile_time 'The same, with each function edited' '-c unit1.c' '-c unit1.c'
}
