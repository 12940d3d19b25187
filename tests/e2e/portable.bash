# SPDX-License-Identifier: GPL-3.0-or-later
# What the tests of committed profiles share.
source "$ROOT/tests/e2e/oracle.bash"

# code_of FILE: its instructions, without the file's name.
code_of() {
    objdump --disassemble "$1" | tail -n +3
}

# train SOURCE-OR-FLAG...: builds and runs a program in the folder `training`, and makes app.dpi.
# The sources are named from there.
train() (
    mkdir -p training
    cd training || exit
    arctally "${driver:-gcc}" -O2 -fprofile-generate "$@" -o program
    ./program >output
    arctally-merge --quiet --portable -o ../app.dpi .
)
