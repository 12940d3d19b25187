# SPDX-License-Identifier: GPL-3.0-or-later
# With no variable set, a run that cannot flush leaves its counts, and they arrive exactly once.

# shellcheck source=tests/faults/faults.bash
source "$ROOT/tests/faults/faults.bash"

# end_badly STEP...: the job's status is whatever its steps make it.
end_badly() {
    { ./job "$@" 2>ending.err || true; } 2>/dev/null
}

# assert_each_way_delivers CALLS RUNS COMMAND...: after the command, all that can take its leftover
# find the same counts, and none finds them twice.
assert_each_way_delivers() {
    local calls=$1 runs=$2
    "${@:3}"
    assert_eq "$calls" "$(reported_calls .)" "calls in the report"
    arctally-merge -q -o sum.dpi .
    assert_eq "$calls" "$(reported_calls sum.dpi)" "calls in the sum"
    rm sum.dpi
    deliver .
    deliver .
    assert_profile "$calls" "$runs"

    rm ./*.gcda
    "${@:3}"
    assert_quiet ./job work
    assert_profile $((calls + 1000)) $((runs + 1))
}

ending_loses_nothing() { # CALLS RUNS STEP...
    build_job 1
    assert_each_way_delivers "$1" "$2" end_badly "${@:3}"
}

while read -r name calls runs steps; do
    # shellcheck disable=SC2086 # The steps are words.
    define_test "$name" ending_loses_nothing "$calls" "$runs" $steps
done <<'TABLE'
killed 2000 1 work thread kill
killed_with_no_descriptors 3000 1 work close-all thread work kill
killed_after_a_flush 3000 1 work flush work flush thread kill
killed_after_a_reset 2000 1 work flush work reset work kill
killed_after_a_failed_exec 3000 1 work bad-exec work thread kill
killed_child 3000 2 work fork work thread kill
raw_exit 1000 1 work raw-exit
raw_exec 1000 1 work raw-exec
fault_while_blocked 2000 1 block-signals work thread fault
files_denied 2000 1 work deny-opening thread
files_denied_to_a_child 3000 2 work deny-opening worker work
files_punished 1000 1 work punish-opening
no_memory 1000 1 work use-up-memory
no_memory_for_a_child 3000 2 work use-up-memory worker work
no_descriptors_then_killed 2000 1 work use-up-descriptors thread kill
no_descriptors_for_a_child 2000 2 work use-up-descriptors fork work kill
TABLE

test_normal_endings_leave_gcda_files_alone() {
    local steps
    build_job 1
    mkdir out
    for steps in work 'work exec' 'work fault' 'thread flush work reset' 'worker fork work' \
        'work bad-exec work' 'work use-up-memory' 'work close-all' 'work race-raw-child'; do
        # shellcheck disable=SC2086 # The steps are words.
        GCOV_PREFIX=out GCOV_PREFIX_STRIP=99 end_badly $steps
        assert_empty ending.err
        assert_eq 'idle1.gcda job.gcda' "$(find out -mindepth 1 -printf '%P\n' | sort | xargs)" \
            "the files after: $steps"
    done
}

test_launcher_delivers_before_it_compiles() {
    build_job 1
    end_badly work kill
    assert_quiet arctally gcc -O2 -pthread -fprofile-use -Werror -Wmissing-profile -c "$FAULTS/job.c"
    assert_profile 1000 1
}

test_launcher_finds_a_profile_folder() {
    arctally gcc "${PROFILING[@]}" -fprofile-generate="$PWD/profile" -c "$FAULTS/job.c"
    arctally gcc "${PROFILING[@]}" job.o -o job
    end_badly work kill
    assert_files 1 '*.dyn' profile
    assert_quiet arctally gcc -O2 -pthread -fprofile-use=profile -Werror -c "$FAULTS/job.c"
    assert_files 0 '*.dyn'
    assert_eq 1 "$(runs_of profile/*job.gcda)" runs
}

test_deleting_the_gcda_files_starts_afresh() {
    build_job 1
    ./job work
    end_badly work work kill
    rm ./*.gcda
    assert_quiet ./job work
    assert_profile 1000 1

    end_badly work work kill
    rm ./*.gcda
    deliver .
    assert_files 0 '*.gcda'
    assert_files 0 '*.dyn'
}

test_counts_since_a_flush_outlast_an_earlier_deletion() {
    build_job 1
    start_paused ./job work pause flush work kill
    rm ./*.gcda
    finish_paused 137
    deliver .
    assert_profile 2000 1
}

# The thread's shard is a page that is first written after the deletion.
test_deletion_under_a_running_process_does_not_concern_it() {
    build_job 1
    start_paused ./job work pause thread kill
    rm ./*.gcda
    sleep 0.05 # The times of files are coarse.
    finish_paused 137
    arctally-merge -q .
    assert_profile 2000 1
}

test_rebuilt_program_inherits_nothing() {
    local take
    for take in true 'deliver .'; do
        rm -f ./*.gcda
        build_job 1 -O0
        end_badly work work kill
        build_job 1
        $take
        assert_quiet ./job work
        assert_profile 1000 1
    done
}

test_leftover_outlives_a_small_program() {
    build_job 1
    end_badly work kill
    rm job
    deliver .
    assert_profile 1000 1
}

test_large_tables_are_read_from_the_program() {
    local copies
    build_job 1
    arctally gcc "${PROFILING[@]}" -O0 -Dmain=wide_main -Dhot=wide_hot -c "$DATA/cases/wide.c"
    objcopy --wildcard --localize-symbol='*' wide.o
    read -ra copies <<<"$(printf 'wide.o %.0s' {1..8})"
    arctally gcc "${PROFILING[@]}" job.o idle1.o "${copies[@]}" -o job
    end_badly work kill
    assert_eq 1000 "$(reported_calls .)" "calls in the report"
    mv job elsewhere
    assert_status 1 arctally-merge .
    assert_contains stderr 'put that program back'
    mv elsewhere job
    strip job
    deliver .
    assert_profile 1000 1

    end_badly work kill
    arctally gcc "${PROFILING[@]}" "${copies[@]}" job.o idle1.o -o job
    deliver .
    assert_contains merge.log 'was rebuilt'
    assert_profile 1000 1
}

test_killed_runs_do_not_pile_up() {
    build_job 1
    for _ in {1..20}; do end_badly work kill; done
    assert_files 1 '*.dyn'
    deliver .
    assert_profile 20000 20
}

test_runs_that_cannot_deliver_do_not_pile_up() {
    build_job 1
    ./job work
    chmod a-w ./*.gcda
    export ARCTALLY_LOG=quiet
    # shellcheck disable=SC2016 # For the inner shell.
    unprivileged bash -c 'for _ in {1..270}; do ./job work; done'
    assert_files 256 '*.dyn'
    chmod u+w ./*.gcda
    ./job
    assert_profile 257000 258
}

test_running_process_is_left_alone() {
    build_job 1
    start_paused ./job work close-high pause work
    assert_quiet ./job work
    deliver .
    assert_contains merge.log '1 process is still running'
    assert_calls 1000 hot job.gcda
    finish_paused 0
    assert_profile 3000 2
}

test_leftover_above_the_named_folder() {
    mkdir one two
    arctally gcc "${PROFILING[@]}" -c "$FAULTS/job.c" -o one/job.o
    arctally gcc "${PROFILING[@]}" -c "$FAULTS/idle.c" -o two/idle.o
    arctally gcc "${PROFILING[@]}" one/job.o two/idle.o -o job
    end_badly work kill
    assert_exists arctally-*.dyn
    assert_eq 1000 "$(reported_calls one)" "calls in the report"
    (cd one && deliver .)
    assert_calls 1000 hot one/job.gcda
    assert_eq 1 "$(runs_of two/idle.gcda)" runs
    assert_files 0 '*.dyn'
}

test_moved_folder_keeps_its_leftover() {
    mkdir old && cd old || return
    build_job 1
    end_badly work kill
    cd .. && mv old new && cd new || return
    deliver .
    assert_profile 1000 1
    assert_absent ../old
}

test_prefix_folder_that_does_not_exist() {
    build_job 1
    GCOV_PREFIX=far/away GCOV_PREFIX_STRIP=99 end_badly work kill
    deliver far
    assert_files 0 '*.dyn'
    mv far/away/*.gcda .
    assert_profile 1000 1
}

test_prefix_that_the_program_sets() {
    build_job 1
    assert_quiet ./job set-prefix work
    assert_eq './moved/idle1.gcda ./moved/job.gcda' \
        "$(find . -name '*.gcda' -o -name '*.dyn' | sort | xargs)" files
    mv moved/*.gcda .
    assert_profile 1000 1
}

test_damaged_leftover_is_named_and_set_aside() {
    build_job 1
    end_badly work kill
    printf x | dd of="$(echo ./*.dyn)" bs=1 seek=60 conv=notrunc status=none
    assert_status 1 arctally-merge .
    assert_matches stderr 'arctally-[0-9a-f]+\.dyn: corrupt at offset'
    assert_one_line 'the counts of a killed run are left out' ./job work
    assert_files 1 '*.dyn.damaged'
    assert_profile 1000 1
}

test_renamed_leftover_is_refused_and_can_be_dumped() {
    build_job 1
    end_badly work kill
    mkdir elsewhere
    cp ./*.dyn elsewhere/copy.dyn
    assert_status 1 arctally-merge elsewhere
    assert_contains stderr 'counts only under its own name'
    assert_status 0 arctally-dump --check elsewhere/copy.dyn
    assert_eq 0 "$(runs_of job.gcda)" runs
}

test_file_system_that_cannot_map_counts_in_memory() {
    build_job 1
    assert_quiet poor_system no-map ./job work thread
    assert_profile 2000 1
}

# A host that is not instrumented calls the library's `main` as a function.
library_in_a_plain_host() { # CALLS RUNS PYTHON
    build_job 1 -fPIC
    arctally gcc "${PROFILING[@]}" -shared job.o idle1.o -o job.so
    cat >host.py <<PYTHON
import ctypes, multiprocessing, os
library = ctypes.CDLL("./job.so")
def work(_=None):
    library.main(2, (ctypes.c_char_p * 2)(b"job", b"work"))
work()
$3
PYTHON
    { python3 host.py || true; } 2>/dev/null
    assert_eq "$1" "$(reported_calls .)" "calls in the report"
    deliver .
    assert_calls "$1" hot job.gcda
    assert_between 1 "$2" "$(runs_of job.gcda)" runs
    assert_files 0 '*.dyn'
}

define_test host_crashes library_in_a_plain_host 1000 1 'ctypes.string_at(0)'
define_test host_calls_exit library_in_a_plain_host 1000 1 'os._exit(0)'
define_test host_has_a_pool library_in_a_plain_host 9000 3 \
    'with multiprocessing.get_context("fork").Pool(2) as pool: pool.map(work, range(8))'

test_children_of_a_plain_host_do_not_pile_up() {
    library_in_a_plain_host 1000 1 'for _ in range(30):
    if os.fork() == 0:
        os.execv("/bin/true", ["true"])
    os.wait()
open("files", "w").write(str(sum(name.endswith(".dyn") for _, _, names in os.walk(".") for name in names)))'
    assert_eq 2 "$(<files)" "files while the host runs"
}

test_exit_from_a_library_that_binds_to_libc_itself() {
    printf '#include <unistd.h>\nvoid quit(void) { _exit(0); }\n' >quit.c
    gcc -fPIC -shared quit.c -o quit.so
    cat >app.c <<'C'
#define _GNU_SOURCE
#include <dlfcn.h>
__attribute__((noipa)) void hot(void) {}
int main(void)
{
    hot();
    ((void (*)(void))dlsym(dlopen("./quit.so", RTLD_NOW | RTLD_DEEPBIND), "quit"))();
}
C
    arctally gcc --coverage -c app.c
    arctally gcc --coverage app.o -o app
    ./app
    deliver .
    assert_calls 1 hot app.gcda
}
