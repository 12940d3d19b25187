# SPDX-License-Identifier: GPL-3.0-or-later
# Which links get the runtime, links that the launcher never sees, and reproducible objects.

SOURCE=$DATA/cases/return_main.c
LINKERS=(bfd gold lld mold)

# Links through the launcher and without it. The outputs and the messages must be the same.
links_as_stock() { # ARGUMENT...
    gcc "$@" -o app >stock.out 2>stock.err
    mv app stock
    assert_status 0 arctally --fast gcc "$@" -o app
    cmp stock app
    assert_same stock.out stdout
    sed -i 's,/cc[^/]*ltrans,,' stock.err stderr # LTO's temporary files have random names.
    assert_same stock.err stderr
}

# It calls functions that the runtime hooks, one of libgcov's, and one that the linker warns of.
write_plain_program() {
    cat >plain.c <<'END'
#include <gcov.h>
#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv)
{
    __gcov_dump();
    if (argc > 1 && tmpnam(argv[1]))
        abort();
}
END
}

nothing_instrumented() { # FLAG...
    write_plain_program
    gcc -O2 -fPIC -frandom-seed=1 "$@" -c plain.c
    links_as_stock -frandom-seed=1 "$@" plain.o -lgcov
}

for linker in bfd gold mold; do
    define_test "nothing_instrumented_$linker" nothing_instrumented "-fuse-ld=$linker"
done
# A symbol that lld is asked to trace moves to the front of the symbol table.
define_test nothing_instrumented_lld nothing_instrumented -fuse-ld=lld -s
define_test nothing_instrumented_static nothing_instrumented -static
define_test nothing_instrumented_shared nothing_instrumented -shared
define_test nothing_instrumented_lto nothing_instrumented -flto

test_last_stage_of_pgo() {
    arctally gcc -O2 -fprofile-generate "$SOURCE" -o app
    ./app
    links_as_stock -O2 -g -fprofile-use "$SOURCE" -lgcov
}

test_unused_member_of_an_archive() {
    echo 'int unused(void) { return 1; }' >unused.c
    arctally gcc --coverage -c unused.c
    ar rc libunused.a unused.o
    gcc -c "$SOURCE" -o app.o
    links_as_stock app.o -L. -lunused --coverage
}

# Only the linker can tell that this link is instrumented. The program ends by _exit, so that only
# our runtime writes its counts.
only_in_an_archive() { # 'COMPILER...' FLAG...
    local compiler
    read -ra compiler <<<"$1"
    echo 'void hot(void), _exit(int); int main(void) { hot(); _exit(0); }' >main.c
    gcc -c main.c
    "${compiler[@]}" --coverage "${@:2}" -c "$DATA/project/hot.c"
    gcc-ar rc libhot.a hot.o
    assert_status 0 arctally gcc "${@:2}" main.o -L. -lhot -lgcov -o app
    assert_empty stdout
    assert_empty stderr
    ./app
    assert_calls 1 hot
}

# The library's counts need the hook on _exit, which only a program can have.
only_in_a_shared_library() { # LINKER
    arctally gcc --coverage -fPIC -shared "$DATA/project/hot.c" -o libhot.so
    gcc -c "$DATA/project/app.c"
    arctally gcc "-fuse-ld=$1" --coverage app.o -pthread -L. -lhot -Wl,-rpath,"$PWD" -o app
    ./app
    assert_calls 200000 hot
}

for linker in "${LINKERS[@]}"; do
    define_test "archive_$linker" only_in_an_archive 'arctally gcc' "-fuse-ld=$linker"
    define_test "stock_archive_$linker" only_in_an_archive gcc "-fuse-ld=$linker"
    define_test "libtool_archive_$linker" only_in_an_archive 'arctally gcc' "-fuse-ld=$linker" \
        -fPIC -DPIC
    define_test "shared_library_$linker" only_in_a_shared_library "$linker"
done
define_test archive_lto only_in_an_archive 'arctally gcc' -O2 -flto
define_test stock_archive_lto only_in_an_archive gcc -O2 -flto
define_test libtool_archive_static only_in_an_archive 'arctally gcc' -fPIC -DPIC -static

test_linker_error_is_printed_once() {
    echo 'void missing(void); int main(void) { missing(); }' >main.c
    assert_status 1 arctally gcc main.c -lgcov
    assert_eq 1 "$(grep -c 'undefined reference' stderr)" messages
}

# The installed libtool links a library with its own compiler, whatever the command names.
installed_libtool() { # TAG COMPILER SYMBOL-OF-HOT FLAG...
    local libtool=(libtool --quiet "--tag=$1") compiler=(arctally "$2" --coverage "${@:4}") name
    printf '#include <arctally.h>\nvoid save(void) { arctally_flush(); }\n' >save.c
    printf '#include <unistd.h>\nint split(void) { return fork(); }\n' >split.c
    cp "$DATA"/project/{app,hot}.c .
    for name in save hot split; do
        "${libtool[@]}" --mode=compile "${compiler[@]}" -I"$BUILD/include" -c $name.c
    done
    "${libtool[@]}" --mode=link "${compiler[@]}" {save,hot,split}.lo -no-undefined -rpath /opt/lib \
        -o libhot.la
    readelf --notes .libs/libhot.so >notes
    assert_eq 1 "$(grep -c '^ *arctally' notes)" 'copies of the runtime'
    "${libtool[@]}" --mode=link "${compiler[@]}" app.c libhot.la -pthread -o app
    ./app
    assert_calls 200000 "$3" .libs/hot.gcda
}

define_test installed_libtool installed_libtool CC gcc hot
define_test installed_libtool_cxx installed_libtool CXX g++ _Z3hotv -O2 -fprofile-generate
define_test installed_libtool_lto installed_libtool CC gcc hot -O2 -g -flto

library_without_the_launcher() { # LINKER
    printf 'static int environ;\nint clash(void) { return environ++; }\n' >clash.c
    echo 'int other(void) { return 1; }' >other.c
    arctally gcc --coverage -fPIC -DPIC -c clash.c other.c "$DATA/project/hot.c"
    gcc "-fuse-ld=$1" -shared -Wl,--gc-sections,--no-undefined clash.o other.o hot.o -o libhot.so
    echo 'void hot(void); int main(void) { hot(); }' >main.c
    gcc main.c ./libhot.so -o app
    ./app
    assert_calls 1 hot
}

for linker in "${LINKERS[@]}"; do
    define_test "library_without_the_launcher_$linker" library_without_the_launcher "$linker"
done

# Such a link has no __dso_handle. The library's fork handler must still go when it is unloaded.
without_start_files() { # LINKER
    arctally gcc "-fuse-ld=$1" --coverage -fPIC -shared -nostartfiles "$DATA/project/hot.c" -o libhot.so
    cat >host.c <<'END'
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>
int main(void)
{
    void *library = dlopen("./libhot.so", RTLD_NOW);
    int status = 0;
    ((void (*)(void))dlsym(library, "hot"))();
    dlclose(library);
    return fork() && (wait(&status) < 0 || status != 0);
}
END
    gcc host.c -o host
    ./host
    assert_calls 1 hot

    rm ./*.gcda
    echo 'void hot(void), exit(int); void begin(void) { hot(); exit(0); }' >begin.c
    [[ $(uname -m) != x86_64 ]] || sed -i 's/void begin/__attribute__((force_align_arg_pointer)) &/' begin.c
    arctally gcc "-fuse-ld=$1" --coverage -nostartfiles -e begin begin.c "$DATA/project/hot.c" -o app
    ./app
    assert_calls 1 hot
}

define_test without_start_files_bfd without_start_files bfd
define_test without_start_files_lld without_start_files lld

# The program writes its own profile, through libgcov, from GCC's own structures.
test_profile_info_section() {
    (($(gcc_major) >= 12)) || skip 'GCC 11 has no __gcov_info_to_gcda'
    cat >main.c <<'END'
#include <gcov.h>
#include <stdio.h>
#include <stdlib.h>
void hot(void);
extern const struct gcov_info *const __start_infos[];
static FILE *file;
static void name(const char *path, void *unused) { file = fopen(path, "w"); }
static void put(const void *bytes, unsigned size, void *unused) { fwrite(bytes, 1, size, file); }
static void *take(unsigned size, void *unused) { return malloc(size); }
int main(void)
{
    hot();
    __gcov_info_to_gcda(__start_infos[0], name, put, take, NULL);
}
END
    arctally gcc --coverage -fprofile-info-section=infos -c "$DATA/project/hot.c"
    gcc -c main.c
    links_as_stock --coverage main.o hot.o
    arctally gcc --coverage -c main.c
    arctally gcc --coverage main.o hot.o -o app
    ./app
    assert_calls 1 hot hot.gcda
    assert_calls 1 main main.gcda
}

# Prints whether the command makes the same object in two folders. HERE stands for the folder.
compare_folders() { # COMMAND...
    local folder
    for folder in one two; do
        mkdir -p $folder/include
        echo 'calls += puts("");' >$folder/include/body.h
        printf '#include <stdio.h>\nint calls;\nvoid f(void) {\n#include "body.h"\n}\n' >$folder/a.c
        (cd $folder && "${@//HERE/$PWD}" -frandom-seed=1 -c a.c)
    done
    cmp -s one/a.o two/a.o && echo same || echo different
}

reproducible() { # FLAG...
    local flags=(-O2 "-fprofile-generate=$PWD/profiles" -fprofile-prefix-path=HERE "$@")
    assert_eq same "$(compare_folders gcc "${flags[@]}")" "stock GCC's objects"
    assert_eq same "$(compare_folders arctally gcc "${flags[@]}")" 'our objects'
}

define_test reproducible reproducible -Iinclude
define_test reproducible_with_full_paths reproducible -IHERE/include
define_test reproducible_with_a_map reproducible -g -gno-record-gcc-switches \
    -IHERE/include -ffile-prefix-map=HERE=/src
define_test reproducible_with_notes reproducible -ftest-coverage -Iinclude

test_unusable_tmpdir() {
    local compile=(arctally gcc -O2 -fprofile-generate -frandom-seed=1 -c "$SOURCE" -o app.o)
    "${compile[@]}"
    mv app.o expected.o
    TMPDIR=$PWD/missing "${compile[@]}"
    cmp expected.o app.o
}
