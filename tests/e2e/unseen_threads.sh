# SPDX-License-Identifier: GPL-3.0-or-later
# Threads that do not come through the executable's pthread_create get a shard of their own too.

THREADS=$DATA/threads

build() { # COMPILER SOURCE FLAG...
    [[ $(uname -m) == x86_64 ]] || skip 'only %gs is inherited'
    arctally "$1" -O2 -fprofile-generate -ftest-coverage -pthread "$THREADS/$2" "${@:3}" -o app
}

# The program checks that no two threads share a shard.
assert_exact() { # ARGUMENT...
    rm -f ./*.gcda
    assert_status 0 ./app "$@"
    assert_empty stderr
    assert_calls 2000 hot
}

notified() { # COMPILER FLAG...
    local way status=0
    build "$1" notified.c "${@:2}"
    for way in timer_create aio_read aio_write aio_fsync lio_listio lio_listio_each; do
        assert_exact $way
    done
    [[ $* != *GETADDRINFO_A* ]] || assert_exact getaddrinfo_a
    ./app mq_notify || status=$?
    ((status != 77)) || skip 'there are no message queues'
    assert_exact mq_notify
}

define_test notified notified gcc -DWITH_GETADDRINFO_A
define_test notified_large_files notified gcc -D_FILE_OFFSET_BITS=64
define_test notified_static notified gcc -static
define_test notified_musl notified musl-gcc
define_test notified_musl_static notified musl-gcc -static

build_pool() { # COMPILER FLAG...
    "$1" -O2 -w -fPIC -shared -pthread "${@:2}" "$THREADS/pool.c" -o pool.so
}

test_loaded_past_the_hooks() {
    local kind way
    build gcc pool_host.c
    for kind in -DPLAIN -DEARLY -DC11 -DTIMERS -DBY_HANDLE; do
        build_pool gcc $kind
        for way in dlopen deepbind lazy_deepbind dlmopen dlmopen_again; do
            assert_exact $way
        done
    done
}

# The pool is first a library that the program is linked with, and then one that it only opens.
hidden_hooks() { # COMPILER 'POOL-FLAG...' FLAG...
    local flags
    read -ra flags <<<"$2"
    echo '{ local: *; };' >anonymous.map
    echo 'APP_1 { global: main; local: *; };' >named.map
    echo 'APP_1 { global: *; };' >versioned.map
    build_pool "$1" "${flags[@]}"
    build "$1" pool_host.c "${@:3}" -Wl,--no-as-needed ./pool.so
    assert_exact dlopen
    build "$1" pool_host.c "${@:3}"
    assert_exact dlopen
    [[ $1 == musl-gcc || $* == *sanitize* ]] || assert_exact dlmopen
}

for linker in bfd gold lld mold; do
    define_test "timers_$linker" hidden_hooks gcc -DTIMERS "-fuse-ld=$linker"
    define_test "version_script_$linker" hidden_hooks gcc -Wl,-z,now "-fuse-ld=$linker" \
        -Wl,--version-script=anonymous.map
done
define_test named_version hidden_hooks gcc '-DEARLY -fno-plt' -Wl,--version-script=named.map
define_test versioned_hooks hidden_hooks gcc -Wl,--hash-style=sysv -Wl,--version-script=versioned.map
define_test excluded_archives hidden_hooks gcc -DTIMERS -no-pie -Wl,--exclude-libs,ALL
define_test hidden_from_a_sanitizer hidden_hooks gcc '' -fsanitize=address -Wl,--exclude-libs,ALL
define_test hidden_with_musl hidden_hooks musl-gcc '' -Wl,--version-script=anonymous.map
define_test own_pthread_create hidden_hooks gcc '' -DOWN_PTHREAD_CREATE

# The loader looks for a library in the run path of whoever called it.
test_dlopen_knows_its_caller() {
    mkdir -p lib/private
    echo 'int found;' | gcc -fPIC -shared -x c - -o lib/private/libfound.so
    cat >opener.c <<'END'
#define _GNU_SOURCE
#include <dlfcn.h>
int opens(void)
{
    return dlmopen(LM_ID_NEWLM, "libfound.so", RTLD_NOW) &&
           dlopen("libfound.so", RTLD_NOW | RTLD_DEEPBIND);
}
END
    gcc -fPIC -shared opener.c -Wl,--enable-new-dtags,-rpath,\$ORIGIN/private -o lib/libopener.so
    echo 'int opens(void); int main(void) { return !opens(); }' >main.c
    arctally gcc --coverage main.c "$PWD/lib/libopener.so" -o app
    ./app
}

cloned() { # COMPILER FLAG...
    local kind
    build "$1" cloned.c "${@:2}"
    for kind in process thread process_with_tls thread_with_tls raw_thread; do
        assert_exact $kind
        gcov-dump -l ./*.gcda >dump
        assert_matches dump ' 200 2 ([0-9]+ 150 [0-9]+ 50|[0-9]+ 50 [0-9]+ 150) ' # The indirect call.
    done
}

define_test cloned cloned gcc
define_test cloned_static cloned gcc -static
