# SPDX-License-Identifier: GPL-3.0-or-later
# binutils with coverage. The training is the test suites of the binary utilities and the assembler.

fetch() {
    tar -xf /usr/src/binutils/binutils-*.tar.xz -C source --strip-components=1
}

# The suites fail if any test does, and some do with any compiler.
run_suites() {
    find . -name '*.gcda' -delete
    make -k -C binutils MAKEINFO=true check || true
    make -k -C gas MAKEINFO=true check || true
}

# Prints `FILE:LINE` for each line that ran.
list_covered_lines() {
    find bfd binutils gas libiberty opcodes -name '*.gcda' -execdir gcov --stdout {} \; 2>/dev/null |
        awk -F : '$3 == "Source" && $2 == 0 { file = $4 } $1 ~ /[0-9]/ { print file ":" $2 + 0 }' |
        sed 's|.*/||' | sort -u
}

build() { # SETTING...
    step configure ../source/configure "$@" {C,CXX,LD}FLAGS=--coverage \
        --disable-{gold,gprofng,nls,werror} --without-{debuginfod,zstd}
    step make make -j"$JOBS" MAKEINFO=true
    step train run_suites
    step lines list_covered_lines
}

compare() {
    row 'Test suites, processor time' seconds_of train
    compare_passes 'Tests passed' sed -n "s|/projects/binutils/[a-z]*||g; s/^PASS: //p" \
        binutils/binutils.sum gas/testsuite/gas.sum
    row 'Lines covered' grep -c '' lines.log
}
