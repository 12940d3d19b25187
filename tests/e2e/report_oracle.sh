# SPDX-License-Identifier: GPL-3.0-or-later
# arctally-report's counts against those of stock gcov and of valgrind's callgrind.
# shellcheck disable=SC2119 # The helpers need no arguments.

# shellcheck source=tests/e2e/oracle.bash
source "$ROOT/tests/e2e/oracle.bash"
# shellcheck source=tests/e2e/report.bash
source "$ROOT/tests/e2e/report.bash"

# "SYMBOL BLOCK COUNT" for every block of code, and "SYMBOL calls COUNT".
counts_by_gcov() {
    local file
    for file in stock/*.gcda; do
        gcov --debug --no-output "$file" 2>&1
    done | awk -F '[ =,]+' '
        $2 == "function_info:" { name = $3 }
        $2 == "block_info" && $4 != 1 { sum[name " " ($4 ? $4 : "calls")] += $6 }
        END { for (key in sum) printf "%s %.0f\n", key, sum[key] }' | sort
}

# The same. gcov leaves out what the compiler wrote, and its dump does not demangle.
counts_by_report() { # INPUT
    arctally-report functions --format=json "$1" >functions.json
    arctally-report blocks --format=json "$1" >blocks.json
    jq -r '.functions[] | select(.artificial | not) | "\(.symbol) calls \(.calls)"' functions.json >calls
    jq -r '.blocks[] | "\(.symbol) \(.block) \(.count)"' blocks.json |
        awk 'NR == FNR { wanted[$1] } $1 in wanted { sum[$1 " " $2] += $3 }
             END { for (key in sum) printf "%s %.0f\n", key, sum[key] }' calls - | sort
}

compare_with_gcov() { # PROGRAM FLAG...
    local input
    on_both build "$@" --coverage
    (cd stock && run_program)
    (cd tally && ARCTALLY_DIR=$PWD/../spool run_program)
    rm -r tally
    arctally-merge -q -o all.dpi spool
    counts_by_gcov >expected
    assert_matches expected '^main calls 1$'
    for input in spool all.dpi stock; do
        counts_by_report $input >actual
        assert_same expected actual
    done
}

for name in compress demangle; do
    define_test "gcov_$name" compare_with_gcov $name -O1
done
for name in exceptions setjmp inline sieve; do
    define_test "gcov_$name" compare_with_gcov $name -O0
done
if is_full_run; then
    for name in "${ALL_WORKLOADS[@]}"; do
        define_test "gcov_${name}_O0" compare_with_gcov "$name" -O0
        define_test "gcov_${name}_O2" compare_with_gcov "$name" -O2
    done
fi

# "CALLER FILE:LINE CALLEE COUNT", for the calls between functions that the file `own` lists.
own_calls() {
    awk 'NR == FNR { own[$1]; next } $1 in own && $3 in own { sum[$1 " " $2 " " $3] += $4 }
         END { for (key in sum) if (sum[key]) print key, sum[key] }' own - | sort
}

calls_by_callgrind() {
    valgrind -q --tool=callgrind --callgrind-out-file=callgrind.out --separate-recs=1 \
        --compress-strings=no --compress-pos=no stock/program "$@" >output
    awk -F '[= ]' '/^f[lie]=/ { file = $2 } /^fn=/ { caller = $2 } /^cfn=/ { callee = $2 }
        /^calls=/ { count = $2; getline; print caller, file ":" $1, callee, count }' callgrind.out |
        own_calls
}

compare_with_callgrind() { # ARGUMENT...
    into spool tally/program "$@" >output
    ask '.functions[].function' functions spool | tr ' ' '\n' >own
    calls_by_callgrind "$@" >expected
    arctally-report calls --format=json spool |
        jq -r '.calls[] | "\(.caller) \(.file):\(.line) \(.callee) \(.count)"' | own_calls >actual
    assert_matches expected '^main '
    assert_same expected actual
}

test_callgrind_shop() {
    mkdir stock tally
    gcc -O0 -g "$DATA"/report/{shop,stock}.c -o stock/program
    arctally gcc -O0 -fprofile-generate "$DATA"/report/{shop,stock}.c -o tally/program
    compare_with_callgrind 1234 77
}

callgrind_workload() { # NAME
    mkdir stock tally
    (cd stock && build_workload "$1" gcc -O0 -g)
    (cd tally && build_workload "$1" arctally gcc -O0 -fprofile-generate)
    compare_with_callgrind
}

if is_full_run; then
    for name in compress demangle; do
        define_test "callgrind_$name" callgrind_workload $name
    done
fi
