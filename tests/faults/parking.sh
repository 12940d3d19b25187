# SPDX-License-Identifier: GPL-3.0-or-later
# A spool file that has served many runs is parked, and later processes count on in place.

# shellcheck source=tests/faults/faults.bash
source "$ROOT/tests/faults/faults.bash"

export ARCTALLY_DIR=spool

# Ten runs: eight finished, the ninth parks, and the tenth inherits.
run_until_parked() { # COMMAND...
    for _ in {1..10}; do "$@"; done
    assert_files 1 '*.parked.dyn'
}

park_job() {
    build_job 1
    run_until_parked ./job work
}

# same_as_direct_mode 'STEP...'...: a run for each argument, after those that park the file.
same_as_direct_mode() {
    local steps
    park_job
    for _ in {1..10}; do env -u ARCTALLY_DIR ./job work; done
    for steps in "$@"; do
        # shellcheck disable=SC2086 # Several words.
        env -u ARCTALLY_DIR ./job $steps
        # shellcheck disable=SC2086
        assert_quiet ./job $steps
    done
    mkdir direct
    mv ./*.gcda direct
    deliver spool
    assert_eq "$(counts_in direct/job.gcda)" "$(counts_in job.gcda)"
    assert_eq "$(runs_of direct/idle1.gcda)" "$(runs_of idle1.gcda)" runs
    assert_job_compiles
}

# All but the two things that depend on where one run ends and the next begins.
counts_in() { # GCDA
    gcda_text "$1" | grep -v 'sum_max\|time_profiler'
}

define_test goes_on same_as_direct_mode work '' 'work work'
define_test threads same_as_direct_mode 'work thread' work work
define_test flush same_as_direct_mode 'work flush work' work
define_test reset same_as_direct_mode 'work reset work' work 'work reset' work 'reset work reset'
define_test flush_and_reset same_as_direct_mode 'work flush work reset work' work
define_test fork same_as_direct_mode 'work fork work' 'thread fork work' 'fork work'

test_equal_runs_keep_the_whole_record() {
    park_job
    for _ in {1..10}; do env -u ARCTALLY_DIR ./job work; done
    mv job.gcda direct.gcda
    deliver spool
    assert_eq "$(gcda_text direct.gcda)" "$(gcda_text job.gcda)"
}

test_each_run_is_delivered_once() {
    park_job
    assert_delivers 10000
    start_paused ./job work pause work
    assert_delivers 11000
    finish_paused 0
    assert_delivers 12000
    ./job thread
    assert_delivers 13000
    assert_eq 12 "$(runs_of job.gcda)" runs
    assert_files 1 '*.dyn'
}

test_kill_keeps_what_was_inherited() {
    park_job
    assert_status 137 ./job work reset work thread kill 2>/dev/null
    assert_delivers 12000
    assert_eq 11 "$(runs_of job.gcda)" runs
    assert_job_compiles
}

test_failed_exec_counts_on() {
    park_job
    assert_quiet ./job work bad-exec work bad-exec work
    assert_status 137 ./job work bad-exec work kill 2>/dev/null
    assert_delivers 15000
    assert_eq 12 "$(runs_of job.gcda)" runs
}

# same_lines_as_direct_mode ARGUMENT...: after runs of ./app with no argument, each of these has 20.
same_lines_as_direct_mode() {
    local argument mode
    arctally gcc --coverage "$FAULTS/open_paths.c" -o app
    for mode in '' spool; do
        for argument in '' "$@"; do
            for _ in {1..20}; do ARCTALLY_DIR=$mode ./app "$argument"; done
        done
        [[ ! $mode ]] || deliver spool
        gcov --stdout app-open_paths.gcda >"lines$mode"
        rm app-open_paths.gcda
    done
    assert_same lines linesspool
}

define_test exec same_lines_as_direct_mode exec
define_test exec_after_a_search same_lines_as_direct_mode search
define_test exit_from_a_handler same_lines_as_direct_mode handler

# After the exit has parked its file, each process counts a little more.
test_files_do_not_grow_with_runs() {
    arctally gcc --coverage "$FAULTS/open_paths.c" -o app
    for _ in {1..100}; do ./app late; done
    assert_between 1 4 "$(find spool -name '*.dyn' | wc -l)" files
    deliver spool
    assert_calls 200 write_late
}

test_merges_beside_running_processes() {
    local workers=()
    park_job
    for _ in 1 2 3 4; do
        (for _ in {1..150}; do ./job work; done) &
        workers+=($!)
    done
    for _ in {1..20}; do deliver spool; done
    wait "${workers[@]}"
    assert_delivers 610000
    assert_eq 610 "$(runs_of idle1.gcda)" runs
}

# The two libraries are loaded at one address in turn, and their functions lie at one offset.
test_address_means_another_function_in_the_next_run() {
    local name
    for name in one two; do
        echo "int $name(int n) { return n + 1; }" >$name.c
        arctally gcc -O2 -fprofile-generate -fPIC -shared $name.c -o $name.so
    done
    cat >host.c <<'END'
#include <dlfcn.h>
#include <stdio.h>
int main(int argc, char **argv)
{
    int (*function)(int) = (int (*)(int))dlsym(dlopen(argv[1], RTLD_NOW), argv[2]);
    return printf("%p %d\n", (void *)function, function(argc)) < 0;
}
END
    arctally gcc -O2 -fprofile-generate host.c -ldl -o host
    for name in one one one one one one one one one one two two one two; do
        setarch -R ./host ./$name.so $name
    done | uniq >addresses
    assert_eq 1 "$(wc -l <addresses)" 'different addresses'
    deliver spool
    assert_eq '[3,11]' "$(arctally-dump --json host.gcda |
        jq -c '[.files[].objects[].functions[].counters.indirect_call[].values[][1]] | sort')"
}

test_library_in_a_plain_host() {
    arctally gcc "${PROFILING[@]}" -fPIC -shared -Dmain=job "$FAULTS/job.c" -o libjob.so
    echo 'int job(int, char **); int main(int n, char **words) { return job(n, words); }' >host.c
    gcc host.c ./libjob.so -o host
    run_until_parked ./host work
    ./host work thread
    deliver spool
    assert_calls 12000 hot
}

# The resolver counts before the runtime starts, in memory that no file holds.
test_counts_from_before_the_start_are_kept() {
    cat >early.c <<'END'
static int plain(void) { return 0; }
static int (*resolve(void))(void) { return plain; }
int chosen(void) __attribute__((ifunc("resolve")));
int main(void) { return chosen(); }
END
    arctally gcc --coverage early.c -Wl,-z,now -o early
    for _ in {1..12}; do ./early; done
    deliver spool
    assert_calls 12 resolve
}

damage() { # OFFSET, from the end if negative
    local file size
    park_job
    file=$(echo spool/*/*.dyn)
    size=$(stat -c %s "$file")
    printf x | dd of="$file" bs=1 seek=$(($1 < 0 ? size + $1 : $1)) conv=notrunc status=none
    cp "$file" expected
    assert_status 1 arctally-dump --check spool
    assert_contains stderr checksum
    assert_one_line damaged ./job work
    assert_same expected spool/*/*-*.dyn
    rm spool/*/*-*.dyn
    assert_delivers 1000
}

define_test damaged_record damage 60
define_test damaged_counter damage $(($(getconf PAGESIZE) + 7))
define_test damaged_mark damage -1

test_spool_is_removed_under_a_running_process() {
    park_job
    start_paused ./job work pause work
    rm -r spool
    finish_paused 0
    assert_empty paused.err
    assert_delivers 12000
}

test_file_system_stops_mapping() {
    park_job
    assert_one_line 'written at each flush instead' poor_system no-map ./job work
    assert_delivers 11000
}

# The label is most of a run's record, which must leave room to park the file.
test_long_label() {
    local length label
    build_job 1
    for length in {100..1000..100} 1023; do
        rm -rf spool ./*.gcda
        printf -v label "%0${length}d" 1
        for _ in {1..11}; do ARCTALLY_LABEL=$label assert_quiet ./job work; done
        assert_files 1 '*.dyn'
        assert_files 1 '*.parked.dyn'
        assert_contains <(arctally-dump spool) "$label"
        assert_delivers 11000
    done
}
