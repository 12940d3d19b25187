# SPDX-License-Identifier: GPL-3.0-or-later
# Lets a test run on another GCC than the one on PATH.

# use_gcc DRIVER: from here on, gcc, g++, gfortran, gcov and the like are those that go with it.
use_gcc() {
    local driver folder tool name path
    driver=$(command -v "$1") || fail "there is no $1; make setup check installs it"
    name=${driver##*/}
    folder=$BUILD/tests/compilers/${driver//\//_}
    mkdir -p "$folder"
    for tool in gcc g++ gfortran gcov gcov-dump gcov-tool; do
        path=${driver%/*}/${name/gcc/$tool}
        # Another test may be making the same link.
        [[ ! -x $path ]] || ln -s "$path" "$folder/$tool" 2>/dev/null || [[ -L $folder/$tool ]]
    done
    PATH=$folder:$PATH
}

# The distribution's second GCC, whose plugin `make check` builds.
other_gcc() {
    PATH=$DEFAULT_PATH "$ROOT/scripts/other-gcc" gcc
}

on_other_gcc() { # COMMAND...
    use_gcc "$(other_gcc)"
    "$@"
}

# A toolchain may fail at this without us: conda-forge's cannot link Debian's MPI, and its static
# PIEs and static C++ threads crash. The system's own GCC is never excused.
need_plain_build() { # COMPILER-COMMAND...
    [[ ${TEST_GCC-} ]] || return 0
    { "$@" -o plain && ./plain; } >plain.log 2>&1 || skip "without arctally this fails too: $*"
}

# Debian installs each version's Fortran apart from its C.
need_fortran() {
    [[ ! ${TEST_GCC-} || $(gfortran -dumpfullversion) == "$(gcc -dumpfullversion)" ]] ||
        skip "$TEST_GCC has no gfortran"
}

gcc_major() {
    gcc -dumpfullversion | cut -d . -f 1
}

DEFAULT_PATH=$PATH
[[ ! ${TEST_GCC-} ]] || use_gcc "$TEST_GCC"
