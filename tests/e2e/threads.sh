# SPDX-License-Identifier: GPL-3.0-or-later
# Threads of every origin count exactly, with no locked instruction.

count_exactly() { # DRIVER SOURCE LAUNCHER-OPTIONS FLAG...
    local options
    read -ra options <<<"$3"
    arctally "${options[@]}" "$1" -fprofile-generate -ftest-coverage -pthread "${@:4}" "$DATA/$2" -o app
    ./app
    assert_calls 8000000 hot
    objdump -d --disassemble=hot app >hot.s
    assert_matches hot.s '\s(add|inc)'
    assert_lacks hot.s '\slock\s|\sxchg +[^ ]*\('
}

for options in '' --addressing=tls --fast; do
    define_test "pthreads_O0$options" count_exactly gcc cases/threads.c "$options" -O0
    define_test "pthreads$options" count_exactly gcc cases/threads.c "$options" -O2
    define_test "c11$options" count_exactly gcc threads/c11.c "$options" -O2
    define_test "std_thread$options" count_exactly g++ threads/std_thread.cc "$options" -O2
    define_test "openmp$options" count_exactly gcc threads/openmp.c "$options" -O2 -fopenmp
    define_test "endings$options" count_exactly gcc threads/endings.c "$options" -O2
done
define_test pic count_exactly gcc cases/threads.c '' -O2 -fPIC
define_test lto count_exactly gcc cases/threads.c '' -O2 -flto
define_test atomic_asked_for count_exactly gcc cases/threads.c '' -O2 -fprofile-update=atomic
define_test static_openmp count_exactly gcc threads/openmp.c '' -O2 -fopenmp -static
define_test other_gcc on_other_gcc count_exactly gcc cases/threads.c '' -O2

# libgcc has a __wrap_pthread_create too, for split stacks. Ours is the weak one.
test_static_with_an_early_libgcc() {
    count_exactly gcc threads/openmp.c '' -O2 -fopenmp -static -Wl,-u,GOMP_parallel -lgomp -lgcc -lm
    nm app >symbols
    assert_contains symbols 'W __wrap_pthread_create'
}

test_static_std_thread() {
    need_plain_build g++ -pthread -static "$DATA/threads/std_thread.cc"
    count_exactly g++ threads/std_thread.cc '' -O2 -static
}

load_library() { # HOST-COMMAND...
    arctally gcc -O2 -fprofile-generate -ftest-coverage -fPIC -shared "$DATA/threads/library.c" -o lib.so
    "$@" -O2 -pthread "$DATA/threads/host.c" -ldl -o host
    ./host ./lib.so
    assert_calls 8000000 hot lib.so-library.gcda
}

define_test library_in_plain_host load_library gcc
define_test library_in_instrumented_host load_library arctally gcc --coverage
define_test library_in_libgcov_host load_library gcc --coverage

fiber_changes_threads() { # FLAG...
    arctally g++ --coverage -fPIC -shared "$@" "$DATA/threads/fiber_library.cc" -o lib.so
    gcc -O2 -pthread "$DATA/threads/fiber_host.c" ./lib.so -o host
    ./host
    assert_calls 80000000 hot
}

define_test fiber_changes_threads fiber_changes_threads -O2 -fchecking
[[ $(uname -m) != x86_64 ]] ||
    define_test fiber_changes_threads_in_portable_code fiber_changes_threads -O2 -masm=intel

# GCC's own call, for the assignment, reaches the local memset.
test_library_with_its_own_memset() {
    cat >own.c <<'END'
static __attribute__((noinline)) void *memset(void *to, int byte, unsigned long size)
{
    for (volatile char *next = to; size--;)
        *next++ = byte;
    return to;
}
struct large { char bytes[20000]; };
void clear(struct large *large) { *large = (struct large){0}; }
void *fill(void *to, int byte, int size) { return memset(to, byte, size); }
END
    echo 'char room[20000]; void clear(void *); int main(void) { clear(room); }' >host.c
    arctally gcc -O2 -w --coverage -fPIC -shared own.c -o own.so
    gcc host.c ./own.so -o host
    ./host
    assert_calls 1 memset
}

test_program_that_uses_gs() {
    [[ $(uname -m) == x86_64 ]] || skip "there is no %gs"
    arctally --addressing=tls gcc -O2 --coverage -pthread "$DATA/threads/own_gs.c" -o app
    ./app
    assert_calls 2000 hot
}

# A shard is at least a page, so 4,000 that were not recycled would take 16,000 KB.
memory_follows_live_threads() { # LAUNCHER-OPTION...
    local few many
    arctally "$@" gcc -O2 -fprofile-generate -ftest-coverage -pthread "$DATA/threads/waves.c" -o app
    read -r few _ < <(./app 2 8)
    read -r many _ < <(./app 500 8)
    assert_between 1 $((few + 2000)) "$many" 'resident KB'
    assert_calls 4016 hot
}

define_test memory_follows_live_threads memory_follows_live_threads
define_test memory_follows_live_threads_tls memory_follows_live_threads --addressing=tls
