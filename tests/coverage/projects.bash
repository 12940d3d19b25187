# SPDX-License-Identifier: GPL-3.0-or-later
# Builds and runs other projects with --coverage, for the checks here and for the benchmark.

source "$ROOT/tests/harness/sources.bash"

WORK=$BUILD/coverage-checks

# in_fresh_folder NAME COMMAND...: runs it in $WORK/NAME, and keeps its output in `log` there.
in_fresh_folder() (
    rm -rf "${WORK:?}/$1"
    mkdir -p "$WORK/$1"
    cd "$WORK/$1" || exit
    local log=$PWD/log
    trap 'echo "a step failed; see $log" >&3' ERR
    set -E
    exec 3>&2 >log 2>&1
    "${@:2}"
)

# GoogleTest itself, with its samples as the tests.
build_googletest() { # FLAG...
    local top=/usr/src/googletest/googletest
    arctally g++ -w --coverage "$@" -I"$top" -I"$top/include" -c "$top"/src/{gtest-all,gtest_main}.cc \
        "$top"/samples/sample{1,2,4}.cc "$top"/samples/sample{1,2,3,4,5,6,7,8}_unittest.cc
    arctally g++ --coverage -pthread ./*.o -o samples
    ./samples
}

# The binary utilities, which then look at one another.
build_binutils() { # FLAG...
    cp -al "$(binutils_sources)" source
    mkdir build
    cd build || return
    ../source/configure CC='arctally gcc' CFLAGS="-w --coverage $*" \
        --disable-{nls,shared,werror,dependency-tracking,gprofng} --without-{zstd,debuginfod}
    make -j"${JOBS:-$(nproc)}" MAKEINFO=true all-{bfd,opcodes,libctf,libsframe} configure-binutils
    make -j"${JOBS:-$(nproc)}" -C binutils objdump readelf nm-new objcopy size
    binutils/objdump -dxs binutils/size >/dev/null
    binutils/readelf -aw "$BUILD/bin/arctally" >/dev/null
    binutils/nm-new -C "$BUILD/bin/arctally-report" >/dev/null
    binutils/objcopy --strip-all binutils/size stripped
}

# Some of nlohmann json's own tests, whose code is nearly all templates.
build_json() { # FLAG...
    cp -al "$(debian_sources nlohmann-json3)" source
    echo '#define TEST_DATA_DIRECTORY "."' >test_data.hpp
    arctally g++ -std=c++17 -w --coverage "$@" -I. -Isource/include -Isource/tests/thirdparty/doctest \
        source/tests/src/unit{,-algorithms,-json_pointer,-modifiers}.cpp -o unit
    ./unit
}
