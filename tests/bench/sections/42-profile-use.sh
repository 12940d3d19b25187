# SPDX-License-Identifier: GPL-3.0-or-later
# What it costs to compile from a .dpi of 100,000 functions, relative to stock -fprofile-use.

UNITS=200 FUNCTIONS=500

# The unit that is timed, with 100 functions of a few branches and a loop.
write_timed_unit() { # EDIT
    awk -v edit="$1" 'BEGIN {
        srand(1)
        print "extern volatile int sink;"
        for (i = 0; i < 100; i++) {
            printf "int f%d(int n) { %s", i, edit
            for (j = int(rand() * 4); j >= 0; j--)
                printf " if (n %% %d) sink += %d;", 2 + rand() * 9, rand() * 999
            printf " for (int k = 0; k < n; k++) sink ^= k * %d; return n; }\n", rand() * 999
        }
        printf "void unit0(int n) {"
        for (i = 0; i < 100; i++) printf " f%d(n + %d);", i, rand() * 50
        print " }" }' >unit0.c
    arctally gcc -O2 -fprofile-generate -c unit0.c
}

compile_filler() { # NUMBER
    awk -v unit="$1" -v count=$FUNCTIONS 'BEGIN {
        for (i = 0; i < count; i++)
            printf "int f%d_%d(int n) { return n > %d ? n : %d; }\n", unit, i, i % 9, unit + i
        printf "void unit%d(int n) {", unit
        for (i = 0; i < count; i++) printf " f%d_%d(n);", unit, i
        print " }" }' >"unit$1.c"
    arctally gcc -fprofile-generate -c "unit$1.c"
}

train_large_program() {
    local unit
    for_each_pair compile_filler "$(seq $UNITS)" -
    write_timed_unit ''
    {
        echo 'volatile int sink; int main(void) { for (int n = 0; n < 9; n++) {'
        for ((unit = 0; unit <= UNITS; unit++)); do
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
    time_commands 11 1 stock "gcc -O2 -fprofile-use $2" ours "$OURS $3"
    read -r ratio spread < <(processor_time_ratio ours stock)
    record profile-use "$1" "processor time, relative to stock GCC's" "$ratio" x "$spread"
}

measure() {
    local sources source_flags real OURS='arctally gcc -O2 -fprofile-use=app.dpi'
    train_large_program
    train_real_unit
    arctally-merge --quiet --portable -o app.dpi .

    describe_workload demangle
    real="${source_flags[*]@Q} -c '${sources[1]}'"
    record_compile_time "libiberty's demangler" "$real" "$real"
    record_compile_time 'A unit of 100 small functions' '-c unit0.c' '-c unit0.c'

    # Stock GCC gets a fresh profile of the edited unit.
    rm unit0.gcda
    write_timed_unit 'if (n == sink) sink = 1;'
    arctally gcc -fprofile-generate main.c unit*.o -o program
    ./program
    record_compile_time 'The same, with each function edited' '-c unit0.c' '-c unit0.c'
}
