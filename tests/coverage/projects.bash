# SPDX-License-Identifier: GPL-3.0-or-later
# Builds and runs other projects with --coverage, for the checks here and for the benchmark.

source "$ROOT/tests/harness/sources.bash"

WORK=$BUILD/coverage-checks

# in_fresh_folder NAME COMMAND...: runs it in $WORK/NAME, and keeps its output in `log` there.
in_fresh_folder() (
    rm -rf "${WORK:?}/$1"
    mkdir -p "$WORK/$1"
    cd "$WORK/$1" || exit
    trap 'echo "a step failed; see $PWD/log" >&3' ERR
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
    "$(binutils_sources)/configure" CC='arctally gcc' CFLAGS="-w --coverage $*" \
        --disable-{nls,shared,werror,dependency-tracking,gprofng} --without-{zstd,debuginfod}
    make -j"${JOBS:-$(nproc)}" MAKEINFO=true all-binutils
    binutils/objdump -dxs binutils/size >/dev/null
    binutils/readelf -aw "$BUILD/bin/arctally" >/dev/null
    binutils/nm-new -C "$BUILD/bin/arctally-report" >/dev/null
    binutils/objcopy --strip-all binutils/size stripped
}
