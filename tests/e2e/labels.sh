# SPDX-License-Identifier: GPL-3.0-or-later
# arctally_label: each label's counts are exact, however the process runs or ends.

# shellcheck source=tests/e2e/report.bash
source "$ROOT/tests/e2e/report.bash"

build_steps() { # [FLAG...]
    arctally gcc --coverage -I"$BUILD/include" "$@" -c "$DATA/labels/steps.c"
    arctally gcc --coverage "$@" steps.o -o steps
}

# assert_shares FUNCTION LABEL=CALLS...: as stock gcov reads each label's share.
assert_shares() {
    local pair
    for pair in "${@:2}"; do
        rm -rf share
        arctally-merge -q --label="${pair%=*}" -o share spool
        cp ./*.gcno "share$PWD"
        assert_eq "${pair#*=}" "$(cd share && calls_of "$1")" "calls of $1 under '${pair%=*}'"
    done
}

# The labels' shares, made one by one and added up, have the counters of the whole.
assert_shares_add_up() { # LABEL...
    local label parts=()
    for label; do
        parts+=("part${#parts[@]}.dpi")
        arctally-merge -q --label="$label" -o "${parts[-1]}" spool
    done
    arctally-merge -q -o sum "${parts[@]}"
    arctally-merge -q -o whole spool
    profile_text whole | grep -v SUMMARY >whole.txt
    profile_text sum | grep -v SUMMARY >sum.txt
    assert_same whole.txt sum.txt
}

# shares STATUS 'STEP...' FUNCTION LABEL=CALLS...
shares() {
    local steps
    read -ra steps <<<"$2"
    build_steps
    assert_status "$1" into spool ARCTALLY_LABEL=own ./steps "${steps[@]}"
    assert_lacks stderr arctally
    assert_shares "${@:3}"
}

define_test 'exit' shares 0 'a1 @x a2 @y a4 @x a8 @ a16' alpha own=17 x=10 y=4 '[xy]=14' '[ox]*=27'
define_test kill shares 137 'a1 @x a2 t3 @y a4 t5 kill' beta own=0 x=6 y=10
define_test crash shares 134 'a1 @x a2 @y a4 crash' alpha own=1 x=2 y=4
define_test fork shares 0 '@x a1 fork a2 @y a4 @ a8 exit a16' alpha own=8 x=19 y=4
define_test failed_exec shares 137 'a1 @x a2 noexec a4 @y a8 @ a16 kill' alpha own=17 x=6 y=8
define_test reset shares 0 'a1 @x a2 flush a4 @y a8 reset a16 @z a32' alpha own=1 x=2 y=16 z=32
define_test reset_and_kill shares 137 'a1 @x a2 reset a4 @y a8 kill' alpha own=0 x=4 y=8

test_programs_that_it_starts() {
    build_steps
    into spool ./steps @x './steps a1 @y a2 @ a4' @ './steps a8'
    into spool ARCTALLY_LABEL=own ./steps @z './steps a16' @ './steps a32'
    assert_shares alpha x=5 y=2 =8 z=16 own=32
}

test_a_library_that_is_loaded_under_a_label() {
    build_steps
    echo 'void delta(unsigned number) {}' >library.c
    arctally gcc --coverage -fPIC -c library.c
    arctally gcc --coverage -shared library.o -o library.so
    assert_status 137 into spool ARCTALLY_LABEL=own ./steps @x l1 @y l2 @ l4 @x l8 kill
    assert_shares delta x=9 y=2 own=4
}

sum_is_an_unlabelled_run() { # FLAG...
    local steps=(a3 @x a20 t7 @y b9 a5 @x b4 @ a1)
    build_steps "$@"
    ./steps "${steps[@]}"
    gcda_text steps.gcda | grep -v SUMMARY >direct.txt
    into spool ./steps "${steps[@]}"
    assert_shares_add_up '' x y
    gcda_text "sum$PWD/steps.gcda" | grep -v SUMMARY >sum.txt
    assert_same direct.txt sum.txt
}

define_test sum_for_coverage sum_is_an_unlabelled_run -O0
define_test sum_for_pgo sum_is_an_unlabelled_run -O2 -fprofile-generate

test_value_profiles_are_those_of_a_run_of_that_label() {
    build_steps -O1 -fno-inline -fprofile-generate
    assert_status 137 into spool ./steps a50 @x a9 b6 @y a30 b2 kill
    into alone ./steps a9 b6
    local name
    arctally-merge -q --label=x -o x.dpi spool
    for name in x.dpi alone; do
        arctally-report calls --format=csv "$name" |
            grep '^[^,]*,[^,]*,indirect,' | cut -d , -f 2- >"$name.csv"
    done
    assert_contains x.dpi.csv alpha
    assert_same alone.csv x.dpi.csv
}

# GCC keeps the bits of a copy's address, as it does those of conditions from version 14 on.
test_counters_of_bits() {
    cat >bits.c <<'END'
#include <arctally.h>
#include <signal.h>
#include <sys/mman.h>
void clear(char *to, unsigned long size) { __builtin_memset(to, 0, size); }
int main(void)
{
    char *page = mmap((void *)0x10000000, 4096, 3, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
    clear(page + 3, 9), arctally_label("x"), clear(page + 5, 9), arctally_label("y");
    clear(page + 9, 9), raise(SIGKILL);
}
END
    arctally gcc -O1 -fno-inline -fprofile-generate -I"$BUILD/include" bits.c -o bits
    assert_status 137 into spool ./bits
    local pair
    for pair in =3 x=5 y=9 '*=15'; do
        arctally-merge -q --label="${pair%=*}" -o "share$pair" spool
        gcov-dump -l "share$pair$PWD/bits.gcda" | grep -A 1 'ior 1 counts' >dump
        assert_matches dump " 0: $((0x10000000 + ${pair#*=})) "
    done
}

test_a_thread_that_runs_across_labels() {
    local steps=() labels=() number
    for number in {1..20}; do
        steps+=("@n$number" pause) labels+=("n$number")
    done
    build_steps
    into spool ./steps spin "${steps[@]}" stop
    assert_shares_add_up '' "${labels[@]}"
}

test_from_a_signal_handler() {
    build_steps
    assert_status 0 into spool ./steps timer
    assert_empty stderr
    assert_shares alpha '*=100000'
    assert_shares_add_up '' main tick tock
    assert_answer 'main tick tock' '.tests[].test' tests --function=beta spool
}

test_on_aarch64() {
    arctally aarch64-linux-gnu-gcc --coverage -static -I"$BUILD/include" "$DATA/labels/steps.c" -o steps
    assert_status 137 into spool qemu-aarch64 ./steps @x b2 t3 @y b4 t5 timer @z a7 kill
    assert_shares beta x=8 y=14
    assert_shares alpha z=7 '*=100007'
}

test_a_log_that_outgrows_its_room_survives_a_kill() {
    local steps=() number
    for number in {1..600}; do
        steps+=("@n$number" "a$number")
    done
    build_steps
    assert_status 137 into spool ./steps "${steps[@]}" kill
    assert_shares alpha n1=1 n333=333 n600=600
}

test_after_runs_that_shared_the_file() {
    build_steps
    for _ in {1..12}; do
        into spool ./steps a1
    done
    into spool ./steps a2 @x a4
    into spool ./steps a8
    arctally-merge -q --compact spool
    assert_shares alpha =22 x=4
}

test_a_merge_in_place_takes_whole_runs() {
    build_steps
    into spool ./steps a1 @x a2
    assert_status 1 arctally-merge --label=x spool
    assert_contains stderr 'use -o'
    arctally-merge -q --label=x -o x.dpi spool
    assert_status 1 arctally-merge x.dpi
    assert_status 1 arctally-merge -o sum.dpi x.dpi spool
    assert_contains stderr 'again some of its labels'
    arctally-merge -q spool
    assert_calls 3 alpha steps.gcda
}

test_a_label_of_two_sums_counts_once() {
    local labels
    build_steps
    into spool ./steps a1 @x a2 @y a4 @z a8 @x a16
    for labels in x xy yz z; do
        arctally-merge -q --label="[$labels]" -o "$labels.dpi" spool
    done
    arctally-merge -q --strip=99 -o . x.dpi xy.dpi
    assert_calls 22 alpha steps.gcda
    arctally-merge -q --strip=99 -o . z.dpi xy.dpi yz.dpi
    assert_calls 30 alpha steps.gcda
    arctally-merge -q spool
    assert_calls 31 alpha steps.gcda
    assert_status 1 arctally-merge -o sum.dpi xy.dpi yz.dpi
    assert_contains stderr 'would count twice'
}

test_with_no_spool() {
    build_steps
    ./steps a1 @x a2 @ a4
    assert_calls 7 alpha
    assert_status 1 arctally-report tests .
    assert_contains stderr 'run the tests with ARCTALLY_DIR='
}

test_without_the_runtime() {
    gcc -Wall -Wextra -Werror -I"$BUILD/include" "$DATA/labels/steps.c" -o plain
    into spool ./plain @x a1 @
    assert_absent spool
}

test_a_name_that_is_too_long() {
    build_steps
    assert_status 0 into spool ./steps @x a1 "@$(printf 'y%.0s' {1..1024})" a2
    assert_contains stderr 'shorten it to 1023 bytes'
    assert_shares alpha x=1 =2
}

test_fortran() {
    arctally gfortran --coverage -c "$BUILD/include/arctally.f90" "$DATA/labels/labels.f90"
    arctally gfortran --coverage ./*.o -o labels
    into spool ./labels
    assert_shares work_ first=1 second=2 =1
    gfortran "$BUILD/include/arctally.f90" "$DATA/labels/labels.f90" -o plain
    ./plain
}

test_a_damaged_log_is_named() {
    build_steps
    assert_status 137 into spool ./steps @marker a1 @y kill
    local file
    file=$(find spool -name '*.dyn')
    sed -i 's/marker/marked/' "$file"
    assert_status 1 arctally-report tests spool
    assert_contains stderr "$file: corrupt at offset"
}
