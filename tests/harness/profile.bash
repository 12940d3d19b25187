# SPDX-License-Identifier: GPL-3.0-or-later
# Reads profiles with stock GCC's tools, so that no test takes our own reader's word.
# GCOV and GCOV_DUMP name another GCC's tools.

# calls_of FUNCTION [GCDA...]: how often it was entered, summed over the files; by default over all
# below this folder. C++ names are mangled. Needs the .gcno files, which --coverage writes.
calls_of() {
    local name=$1 files=("${@:2}") file
    ((${#files[@]})) || mapfile -t files < <(find . -name '*.gcda')
    ((${#files[@]})) || fail "no .gcda file below $PWD"
    # One gcov for each file: given several, it counts a shared function's lines once.
    for file in "${files[@]}"; do
        "${GCOV:-gcov}" --json-format --stdout "$file"
    done | tr '{' '\n' | awk -v name="\"name\": \"$name\"" '
        index($0, name) && match($0, /"execution_count": -?[0-9]+/) {
            sum += substr($0, RSTART + 19, RLENGTH - 19)
            found = 1
        }
        END { if (found) printf "%.0f\n", sum; else print "no such function" }'
}

assert_calls() { # COUNT FUNCTION [GCDA...]
    assert_eq "$1" "$(calls_of "${@:2}")" "calls of $2"
}

runs_of() { # GCDA
    "${GCOV_DUMP:-gcov-dump}" "$1" | sed -n 's/.*runs=\([0-9]*\).*/\1/p'
}

# gcda_text GCDA: the summary and every counter record, one a line, in a form that two builds share.
# It leaves out ior records, which hold addresses, and sorts each top-N list by value.
gcda_text() {
    "${GCOV_DUMP:-gcov-dump}" -l "$1" | awk -f "$ROOT/tests/harness/gcda_text.awk"
}

# profile_text FOLDER: gcda_text of every file below it, each after its relative name.
profile_text() {
    local file files
    mapfile -t files < <(find "$1" -name '*.gcda' -printf '%P\n' | sort)
    ((${#files[@]})) || fail "no .gcda file below $1"
    for file in "${files[@]}"; do
        echo "file $file"
        gcda_text "$1/$file"
    done
}
