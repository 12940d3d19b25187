# SPDX-License-Identifier: GPL-3.0-or-later
# Stock gcov, lcov with genhtml, and gcovr report the same from our files as from libgcov's.

source "$ROOT/tests/e2e/oracle.bash"

write_reports() {
    # lcov and genhtml write some lists in the order of a hash table.
    export PERL_HASH_SEED=0
    mkdir reports
    gcov --all-blocks --branch-probabilities --branch-counts --function-summaries --stdout \
        ./*.gcda >reports/gcov
    lcov --quiet --capture --directory . --rc lcov_branch_coverage=1 --output-file all.info
    lcov --quiet --extract all.info "$DATA/*" --rc lcov_branch_coverage=1 --output-file own.info
    SOURCE_DATE_EPOCH=0 genhtml --quiet --branch-coverage --output-directory reports/html own.info
    awk '/^SF:/ { file = $0 } { print file, $0 }' all.info | sort >reports/lcov
    gcovr --root "$DATA" --object-directory . --json-pretty --json reports/gcovr.json .
}

compare_reports() { # NAME FUNCTION
    on_both build "$1" --coverage
    on_both run_program
    on_both write_reports
    assert_matches stock/reports/gcov "^function \S*$2\S* called [1-9]"
    assert_matches stock/reports/lcov "FNDA:[1-9].*$2"
    assert_matches stock/reports/gcovr.json '"count": [1-9]'
    assert_same stock/reports tally/reports
}

define_test c compare_reports setjmp main
define_test cxx compare_reports inline main
define_test fortran compare_reports sieve primes

for flags in -O0 -O3; do
    define_test "fortran_profile$flags" compare_runs everything sieve "$flags" -fprofile-generate
done
