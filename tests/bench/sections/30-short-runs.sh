# SPDX-License-Identifier: GPL-3.0-or-later
# What a run of a millisecond or two pays for its profile: `objdump -h` on a small file.

readonly TURNS=10 RUNS_PER_TURN=30

# Each goes through env, so that all pay the same for it. The peers merge into one profile too.
short_run() { # VARIANT [SETTING]
    echo "env ${2-} '$PROGRAMS/$1/objdump/program' -h small.o"
}

record_short_run() { # ROW NAME PLAIN-NAME
    local time spread plain
    read -r time spread < <(time_of "$2")
    read -r plain _ < <(time_of "$3")
    record short-runs "$1" 'wall time' "$(calculate "1000 * $time")" ms "$spread"
    [[ $2 == "$3" ]] || record short-runs "$1" added "$(calculate "1000 * ($time - $plain)")" ms
}

measure() {
    build_objdump plain gcov-pgo pgo clang clang-pgo
    gcc -O2 -c "$DATA/cases/return_main.c" -o small.o
    rm -f "$PROGRAMS"/*/objdump/*.gcda
    time_commands $TURNS $RUNS_PER_TURN \
        plain "$(short_run plain)" \
        gcov "$(short_run gcov-pgo)" \
        direct "$(short_run pgo)" \
        spool "$(short_run pgo ARCTALLY_DIR=spool)" \
        clang "$(short_run clang)" \
        clang-pgo "$(short_run clang-pgo LLVM_PROFILE_FILE=%m.profraw)"

    record_short_run 'uninstrumented' plain plain
    record_short_run 'libgcov' gcov plain
    record_short_run 'arctally, direct' direct plain
    record_short_run 'arctally, spool' spool plain
    record_short_run 'clang, uninstrumented' clang clang
    record_short_run 'clang' clang-pgo clang
}
