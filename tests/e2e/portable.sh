# SPDX-License-Identifier: GPL-3.0-or-later
# -fprofile-use=FILE.dpi on code that has not changed. Stock GCC with a fresh profile is the oracle.
source "$ROOT/tests/e2e/portable.bash"

# The second checkout is elsewhere, and each of its sources starts with a comment and a blank line.
assert_code_of_a_fresh_profile() { # NAME FLAG...
    local launcher=(arctally) file comment
    mkdir -p first second/{flow,stock,tally}
    (cd first && build "$@" -fprofile-generate && { ./program >output || true; })
    arctally-merge --portable -o app.dpi first
    for file in "$DATA"/flow/*; do
        comment='/* New. */'
        [[ $file != *.f90 ]] || comment='! New.'
        printf '%s\n\n' "$comment" | cat - "$file" >"second/flow/${file##*/}"
    done

    local DATA=..
    (cd second/tally && build "$@" -fprofile-use=../../app.dpi)
    cd second/stock || exit
    launcher=()
    build "$@"
    code_of program >plain
    build "$@" -fprofile-generate
    ./program >output || true
    build "$@" -fprofile-use
    code_of program >fresh
    assert_same fresh <(code_of ../tally/program)
    assert_status 1 cmp plain fresh
}

for name in attributes conditions coroutines exceptions exit goto locals loops setjmp sieve values; do
    define_test "same_code_$name" assert_code_of_a_fresh_profile "$name" -O2
done
define_test same_code_O3_pic assert_code_of_a_fresh_profile values -O3 -g -fPIC
define_test same_code_lto assert_code_of_a_fresh_profile values -O2 -flto
define_test same_code_other_gcc on_other_gcc assert_code_of_a_fresh_profile values -O2
