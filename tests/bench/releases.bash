# SPDX-License-Identifier: GPL-3.0-or-later
# Real programs in two releases, built with the profile of the earlier one and with their own.
source "$ROOT/tests/harness/sources.bash"

# Each is a program, its earlier release and its later one.
# shellcheck disable=SC2034 # For those who source this.
PAIRS=(demangler:gcc-11:gcc-12 demangler:gcc-12:binutils zlib:gcc-12:binutils lua:5.1:5.2
    lua:5.2:5.3 lua:5.3:5.4)

# check_out PAIR earlier|later: replaces the folder `src`, and sets `arguments` for the program.
check_out() {
    local program earlier later release tree
    IFS=: read -r program earlier later <<<"$1"
    [[ $2 == earlier ]] && release=$earlier || release=$later
    case $release in
    gcc-*) tree=$(gcc_sources "${release#gcc-}") ;;
    binutils) tree=$(binutils_sources) ;;
    *) tree=$(debian_sources "$program$release") ;;
    esac
    rm -rf src
    mkdir src
    cp "$DATA/workloads/driver.h" src
    arguments=()
    case $program in
    demangler)
        cp "$DATA/workloads/demangle.c" "$tree"/libiberty/cp-demangle.[ch] "$tree"/include/*.h src
        printf '#define HAVE_%s_H\n' STDLIB STRING ALLOCA LIMITS >src/settings.h
        echo "#define INPUT \"$(binutils_sources)/mangled.txt\"" >>src/settings.h
        ;;
    zlib)
        cp "$DATA/workloads/roundtrip.c" "$tree"/zlib/*.h "$tree"/zlib/{adler32,compress,crc32}.c \
            "$tree"/zlib/{deflate,inffast,inflate,inftrees,trees,uncompr,zutil}.c src
        : >src/settings.h
        ;;
    lua)
        cp "$tree"/src/*.[ch] src
        rm src/luac.c
        # Its hashes, pivots and string cache would otherwise depend on the clock and on addresses.
        sed -i -E 's/(g->seed = ).*makeseed\(L\)/\10/' src/lstate.c
        printf '#define %s\n' LUA_USE_POSIX 'l_randomizePivot() (~0U)' 'STRCACHE_N 1' \
            'STRCACHE_M 2' >src/settings.h
        arguments=("$DATA/workloads/mixed.lua")
        ;;
    esac
}

# build_as NAME COMMAND...: compiles `src`, always to the same objects, and links the program NAME.
build_as() {
    "${@:2}" -O2 -w -Isrc -include settings.h -c src/*.c && "${@:2}" -O2 ./*.o -lm -o "$1" &&
        rm ./*.o
}

train_with() { # COMMAND...
    rm -f ./*.gcda ./*.profraw
    build_as training "$@" -fprofile-generate
    "./training" "${arguments[@]}" >output
}

# The functions below leave the programs `plain`, `stale` and `fresh` in the current folder.

build_pair_with_arctally() { # PAIR
    check_out "$1" earlier
    train_with arctally gcc
    arctally-merge --quiet --portable -o earlier.dpi .
    check_out "$1" later
    build_as stale arctally gcc -fprofile-use=earlier.dpi
}

# Stock GCC gets its best case: the same folder and the same names. It may still refuse.
build_pair_with_gcc() { # PAIR
    check_out "$1" earlier
    train_with gcc
    check_out "$1" later
    build_as stale gcc -fprofile-use -Wno-coverage-mismatch 2>errors || rm -f ./*.o
    build_as plain gcc
    train_with gcc
    build_as fresh gcc -fprofile-use
}

build_pair_with_clang() { # PAIR
    local release name
    for release in earlier later; do
        check_out "$1" $release
        train_with "$CLANG"
        "$("$CLANG" -print-prog-name=llvm-profdata)" merge -o $release.profdata ./*.profraw
    done
    build_as plain "$CLANG"
    for name in stale:earlier fresh:later; do
        build_as "${name%:*}" "$CLANG" -fprofile-use="${name#*:}.profdata"
    done
}
