# SPDX-License-Identifier: GPL-3.0-or-later
# __gcov_dump and __gcov_exit do what libgcov's do, also beside modules that were linked with libgcov.

HOT=$DATA/project/hot.c

# Our counts must be in the .gcda already, and not only in a leftover, which gcov does not read.
calls_gcov_exit() { # LIBRARY-COMPILER...
    cat >leave.c <<'END'
#include <signal.h>
void hot(void), __gcov_exit(void);
void leave(void) { hot(); __gcov_exit(); raise(SIGKILL); }
END
    echo 'void leave(void); int main(void) { leave(); }' >main.c
    "$@" --coverage -fPIC -c leave.c "$HOT"
    arctally gcc --coverage main.c leave.o hot.o -o app
    assert_status 137 ./app
    assert_calls 1 hot hot.gcda

    rm ./*.gcda
    arctally gcc --coverage -shared leave.o hot.o -o libleave.so
    gcc main.c ./libleave.so -o app
    assert_status 137 ./app
    assert_calls 1 hot hot.gcda
}

define_test gcov_exit calls_gcov_exit arctally gcc
define_test gcov_exit_in_stock_objects calls_gcov_exit gcc

# Each object from stock GCC calls __gcov_exit from a destructor.
test_destructors_write_nothing_twice() {
    echo 'void hot(void); int main(void) { hot(); }' >main.c
    gcc --coverage -c main.c "$HOT"
    arctally gcc --coverage main.o hot.o -o app
    ./app
    rm hot.gcda
    strace -f -o calls -e trace=%file ./app
    assert_eq 1 "$(count_matches calls '(rename|link).*hot\.gcda"')" 'writes of hot.gcda'
}

# libgcov writes before an exec by calling __gcov_dump, which must be its own.
write_execs() {
    cat >execs.c <<'END'
#include <unistd.h>
void hot(void);
void execs(void) { hot(); execl("/bin/true", "true", (char *)0); }
END
    cp "$HOT" .
    gcc --coverage -fPIC -c execs.c hot.c
}

test_libgcov_program_with_our_library() {
    write_execs
    echo 'void __gcov_dump(void); void save(void) { __gcov_dump(); }' >ours.c
    echo 'void save(void), execs(void); int main(void) { save(); execs(); }' >main.c
    arctally gcc --coverage -fPIC -shared ours.c -o libours.so
    gcc --coverage main.c execs.o hot.o ./libours.so -o app
    ./app
    assert_calls 1 hot hot.gcda
    assert_calls 1 save libours.so-ours.gcda
}

our_program_with_a_libgcov_library() { # LINK-FLAG...
    write_execs
    gcc --coverage -shared execs.o hot.o -o libexecs.so
    cat >main.c <<'END'
#include <dlfcn.h>
int main(void) { ((void (*)(void))dlsym(dlopen("./libexecs.so", RTLD_NOW), "execs"))(); }
END
    arctally gcc --coverage main.c "$@" -o app
    ./app
    assert_calls 1 hot hot.gcda
    assert_calls 1 main app-main.gcda
}

define_test libgcov_library_linked our_program_with_a_libgcov_library -Wl,--no-as-needed ./libexecs.so
define_test libgcov_library_opened our_program_with_a_libgcov_library -rdynamic

# The usual way to reach libgcov in a library from a host that has none.
test_library_exports_gcov_dump_on_request() {
    cat >main.c <<'END'
#include <signal.h>
void hot(void), __gcov_dump(void);
int main(void) { hot(); __gcov_dump(); raise(SIGKILL); }
END
    arctally gcc --coverage -fPIC -c "$HOT"
    arctally gcc --coverage -shared hot.o -u __gcov_dump -o libhot.so
    gcc main.c ./libhot.so -o app
    assert_status 137 ./app
    assert_calls 1 hot hot.gcda
}
