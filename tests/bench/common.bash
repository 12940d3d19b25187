# SPDX-License-Identifier: GPL-3.0-or-later
# The surroundings of every script in this folder.
shopt -s inherit_errexit

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
BUILD=$(cd "$ROOT" && realpath -m "${BUILD:-build}")
DATA=$ROOT/testsuite-data
RESULTS=$BUILD/bench/results
export PATH=$BUILD/bin:$PATH LC_ALL=C
unset "${!ARCTALLY_@}" "${!GCOV_@}" PROF_DIR LLVM_PROFILE_FILE MAKEFLAGS MAKELEVEL

source "$ROOT/tests/harness/workloads.bash"
source "$ROOT/tests/bench/figures.bash"
source "$ROOT/tests/bench/measure.bash"
source "$ROOT/tests/bench/variants.bash"
source "$ROOT/tests/bench/objdump.bash"

read -ra WORKLOADS <<<"${WORKLOADS:-${ALL_WORKLOADS[*]}}"

progress() {
    printf '[%d:%02d] %s\n' $((SECONDS / 60)) $((SECONDS % 60)) "$*" >&2
}

die() {
    echo "bench: $*" >&2
    exit 1
}

# for_each_pair COMMAND 'A...' 'B...': runs `COMMAND A B` for every pair, one on each processor.
for_each_pair() {
    local first second running=() finished failed=0
    for first in $2; do
        for second in $3; do
            if ((${#running[@]} >= $(nproc))); then
                wait -n -p finished "${!running[@]}" || failed=1
                unset "running[finished]"
            fi
            "$1" "$first" "$second" &
            running[$!]=1
        done
    done
    for finished in "${!running[@]}"; do
        wait "$finished" || failed=1
    done
    ((!failed)) || die "$1 failed"
}

describe_machine() {
    echo "Measured on $(lscpu | sed -n 's/^Model name: *//p') ($(uname -m), $(nproc) cores)" \
        "with $(findmnt -no FSTYPE -T "$BUILD"), GCC $(gcc -dumpfullversion)" \
        "and clang $("$CLANG" -dumpversion)."
}
