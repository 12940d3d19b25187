# SPDX-License-Identifier: GPL-3.0-or-later
# Direct mode among files that are stale, damaged, locked, or not files at all.

# shellcheck source=tests/faults/faults.bash
source "$ROOT/tests/faults/faults.bash"

test_older_build_is_replaced_with_one_line() {
    build_job 3
    ./job work work
    build_job 3 -O0 -Didle=renamed
    assert_one_line 'from another build' ./job work
    assert_calls 1000 hot job.gcda
    assert_eq 1 "$(runs_of idle3.gcda)" runs
    assert_quiet ./job work
    assert_calls 2000 hot job.gcda
}

# The seed gives both builds one stamp.
test_idle_object_with_other_counters_is_replaced() {
    local flag
    arctally gcc "${PROFILING[@]}" -c "$FAULTS/job.c"
    for flag in -fprofile-arcs -fprofile-generate; do
        arctally gcc -O2 -frandom-seed=1 "$flag" -c "$FAULTS/idle.c"
        arctally gcc "${PROFILING[@]}" job.o idle.o -o job
        assert_status 0 ./job work
    done
    assert_contains stderr 'idle.gcda: replaced'
    assert_eq 1 "$(runs_of idle.gcda)" runs
}

test_two_objects_of_one_name_are_reported() {
    mkdir other
    cp "$FAULTS/idle.c" other/job.c
    arctally gcc "${PROFILING[@]}" "$FAULTS/job.c" other/job.c -o app
    assert_one_line 'two objects of this program share this file' ./app work
}

overwrite() { # FILE OFFSET TEXT
    printf %s "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

# The first counter of the first function is at byte 60, or 56 before GCC 12.
test_damaged_file_is_set_aside() {
    local damage aside=job.gcda.damaged number=1
    build_job
    for damage in 'overwrite job.gcda 61 x' 'overwrite job.gcda 0 text' 'truncate -s 99 job.gcda' \
        'truncate -s -1 job.gcda'; do
        ./job work
        $damage
        cp job.gcda expected
        assert_one_line "moved to $PWD/$aside " ./job work
        assert_same expected "$aside"
        assert_calls 1000 hot job.gcda
        aside=job.gcda.damaged.$((++number))
    done
}

test_damaged_file_of_an_idle_object_is_set_aside() {
    build_job
    ./job work
    overwrite idle1.gcda 42 x
    assert_one_line 'idle1.gcda: damaged' ./job work
    assert_eq 1 "$(runs_of idle1.gcda)" runs
}

test_empty_file_is_taken_over() {
    build_job
    : >job.gcda
    assert_quiet ./job work
    assert_calls 1000 hot job.gcda
}

check_full_disk() {
    export GCOV_PREFIX=disk GCOV_PREFIX_STRIP=99
    ./job work
    cp disk/job.gcda expected
    fill_disk
    assert_one_line 'No space left on device' ./job work say
    assert_eq 1 "$(wc -l <stdout)" "lines of output"
    assert_same expected disk/job.gcda
    assert_files 0 '*.tmp' disk

    # What a flush could not write, the next one does.
    start_paused ./job work flush pause work
    rm disk/filler
    finish_paused 0
    cp disk/job.gcda .
    assert_calls 3000 hot job.gcda
}

test_full_disk() {
    build_job 3
    on_small_disk 64k check_full_disk
}

test_quota() {
    build_job 3
    ./job work
    cp job.gcda expected
    assert_one_line 'quota exceeded' strace -o trace -e inject=pwrite64:error=EDQUOT ./job work
    assert_same expected job.gcda
}

test_file_size_limit_does_not_kill() {
    build_job
    ./job work
    cp job.gcda expected
    prlimit --fsize=200 ./job work 2>&1 | cat >messages
    assert_contains messages 'File too large'
    assert_same expected job.gcda
}

test_read_only_folder() {
    build_job 3
    export GCOV_PREFIX=out GCOV_PREFIX_STRIP=99
    ./job work
    chmod a-w out
    assert_quiet unprivileged ./job work
    cp out/job.gcda expected
    chmod a-w out/*
    assert_one_line 'Permission denied' unprivileged ./job work
    chmod u+w out
    assert_same expected out/job.gcda
    cp out/job.gcda .
    assert_calls 2000 hot job.gcda
}

test_folder_cannot_be_made() {
    build_job 3
    : >file
    GCOV_PREFIX=file/below assert_one_line 'Not a directory' ./job work
    GCOV_PREFIX=file/below ARCTALLY_LOG=quiet assert_quiet ./job work
}

test_no_descriptors() {
    build_job 3
    assert_quiet ./job work close-all
    assert_quiet ./job work use-up-descriptors
    assert_quiet ./job use-up-descriptors work flush work
    assert_calls 4000 hot job.gcda
    assert_eq 3 "$(runs_of idle3.gcda)" runs
    assert_empty own.txt
}

test_link_or_fifo_at_the_temporary_name() {
    local make
    build_job
    echo mine >own.txt
    for make in 'ln -s own.txt' 'ln -s missing' 'ln own.txt' mkfifo; do
        $make job.gcda.tmp
        assert_quiet ./job work
        assert_absent job.gcda.tmp
    done
    assert_calls 4000 hot job.gcda
    assert_eq mine "$(<own.txt)"
    assert_absent missing
}

test_fifo_or_folder_at_the_file_name() {
    build_job 0
    mkfifo job.gcda
    assert_one_line 'job.gcda: not a regular file' ./job work
    rm job.gcda
    mkdir job.gcda
    assert_one_line 'job.gcda: not a regular file' ./job work
}

test_dead_writers_temporary_is_removed_and_never_read() {
    build_job
    ./job work work work
    mv job.gcda job.gcda.tmp
    assert_quiet ./job work
    assert_calls 1000 hot job.gcda
    assert_absent job.gcda.tmp
}

test_symbolic_link_leads_to_the_file() {
    build_job
    mkdir elsewhere
    ln -s elsewhere/real.gcda job.gcda
    ./job work
    assert_quiet ./job work
    assert_eq elsewhere/real.gcda "$(readlink job.gcda)"
    assert_calls 2000 hot job.gcda
}

test_permissions_and_linked_backups_stay() {
    build_job
    ./job work
    chmod 660 job.gcda
    mkdir linked copied
    ln ./*.gcda linked
    cp ./*.gcda copied
    ./job work
    assert_eq 660 "$(stat -c %a job.gcda)" mode
    assert_same copied linked
    assert_eq 2 "$(runs_of idle1.gcda)" runs
}

test_file_system_without_rename_flags_or_links() {
    local lacks=(strace -o trace -e inject=renameat2:error=EINVAL)
    build_job
    assert_quiet "${lacks[@]}" ./job work
    assert_quiet "${lacks[@]}" ./job work
    assert_calls 2000 hot job.gcda
    rm ./*.gcda
    assert_quiet "${lacks[@]}" -e inject=/^link:error=EPERM ./job work
    assert_calls 1000 hot job.gcda
    assert_files 0 '*.tmp'
}

# The message ends in a command, which is run as it stands.
test_held_lock_leads_to_a_dyn() {
    mkdir "it's here" && cd "it's here" || return
    build_job
    gcc "$FAULTS/hold_lock.c" -o hold_lock
    ./job work
    ARCTALLY_LOCK_TIMEOUT=0 assert_one_line 'another process holds its lock' \
        ./hold_lock job.gcda ./job work
    assert_calls 1000 hot job.gcda
    eval "$(sed 's/.*add them with: //' stderr)"
    assert_calls 2000 hot job.gcda
    assert_eq '2 2' "$(runs_of job.gcda) $(runs_of idle1.gcda)" runs
}

# The temporary file's name would be too long.
test_name_of_255_bytes() {
    local name
    printf -v name 'n%0249d' 0
    arctally gcc -O2 -fprofile-arcs -c "$FAULTS/job.c" -o "$name.o"
    arctally gcc -pthread -fprofile-arcs "$name.o" -o job
    assert_quiet ./job work
    assert_quiet poor_system no-map ./job work
    assert_eq 2 "$(runs_of "$name.gcda")" runs
}

# The file is another user's, so it can be written and not replaced.
test_sticky_folder() {
    ((EUID == 0)) || skip "only root can give files away"
    build_job 1
    mkdir -m 1777 sticky
    export GCOV_PREFIX=sticky GCOV_PREFIX_STRIP=99
    (umask 0 && ./job work)
    chown -R 65534 sticky
    assert_quiet unprivileged ./job work
    mv sticky/* .
    assert_profile 2000 2
}

test_lease_is_waited_for() {
    build_job 1
    gcc "$FAULTS/hold_lease.c" -o hold_lease
    ./job work
    assert_quiet ./hold_lease job.gcda ./job work
    assert_profile 2000 2
}

# Unit tests replace libc's functions, by --wrap or by a definition of their own.
test_mocks_of_libc_are_never_reached() {
    local name wraps=() names=(mmap munmap mremap madvise open openat close read pread write pwrite
        fstat stat lstat fcntl rename unlink mkdir getpid getenv memcpy memset strlen strcmp time
        clock_gettime uname getcwd malloc fallocate getrandom sigfillset nanosleep)
    for name in "${names[@]}"; do
        echo "void __wrap_$name(void) { __builtin_trap(); }"
        wraps+=("-Wl,--wrap=$name")
    done >wrapped.c
    sed 's/__wrap_//' wrapped.c >defined.c
    gcc -w -fno-builtin -c wrapped.c defined.c
    echo '__attribute__((noipa)) void hot(void) {} int main(void) { hot(); }' >app.c
    arctally gcc --coverage -c app.c
    arctally gcc --coverage app.o wrapped.o "${wraps[@]}" -o wrapped
    echo '{ local: *; };' >hidden.map
    arctally gcc --coverage app.o defined.o -Wl,--version-script=hidden.map -o defined
    for name in wrapped defined; do
        assert_quiet "./$name"
        ARCTALLY_DIR=spool assert_quiet "./$name"
    done
    deliver spool
    assert_calls 4 hot app.gcda
}

# The two must be of one compilation, which the seed makes them.
test_libgcov_and_arctally_take_turns() {
    local program
    gcc "${PROFILING[@]}" -frandom-seed=1 -c "$FAULTS/job.c"
    gcc "${PROFILING[@]}" job.o -o stock
    build_job 0 -frandom-seed=1
    for program in job stock stock job job stock job; do
        assert_quiet "./$program" work
    done
    assert_calls 7000 hot job.gcda
    assert_eq 7 "$(runs_of job.gcda)" runs
    assert_job_compiles
}
