# SPDX-License-Identifier: GPL-3.0-or-later
# Whatever was edited, a stale profile fails no build, gives GCC nothing to correct, and changes no
# result. `make check-full` takes more seeds, and GCC's own execute tests.
source "$ROOT/tests/harness/sources.bash"
source "$ROOT/tests/harness/workloads.bash"
time_limit 3600

MUTATE=$ROOT/tests/harness/mutate.py

# GCC is let off some faults of a profile, and then says so in its dump. The counts of each function
# must balance. Those of its callers need not add up to its own. The dump must not have
# `-details`, which makes GCC zero the count of each block that calls a cold function.
compile_stale() { # ARGUMENT...
    rm -f ./*.profile
    arctally gcc -fprofile-use=app.dpi -fdump-ipa-profile-optall "$@" 2>messages || return
    ! grep -E '[Cc]orrecting|corrupted|Negative|sum of (incoming|outgoing)' ./*.profile >>messages
}

test_edits_of_zlib() {
    local language sources source_flags source seed seeds=2 meaning
    ! is_full_run || seeds=40
    describe_workload compress
    source_flags=("${source_flags[@]:1}" "-I$DATA/workloads" "-DINPUT=\"$ROOT/COPYING\"")
    arctally gcc -O2 -fprofile-generate "${source_flags[@]}" "${sources[@]}" -o trained
    ./trained >expected
    arctally-merge --portable -o app.dpi .

    cp "${sources[0]}" .
    for ((seed = 1; seed <= seeds; seed++)); do
        meaning=()
        ((seed % 2)) || meaning=(--keep-meaning)
        for source in "${sources[@]:1}"; do
            "$MUTATE" "${meaning[@]}" --share=0.$((seed % 4 + 1)) $seed "$source" >"${source##*/}"
        done
        compile_stale -O2 -Werror "${source_flags[@]}" ./*.c -o stale || fail "seed $seed: $(<messages)"
        assert_empty messages
        ((seed % 2)) || assert_same expected <(./stale)
        ((seed % 2)) || arctally-report stale --fail-under=75 app.dpi stale
    done
}

# try_under_mutant SOURCE: trains a mutant of it, however that ends, and builds and runs the
# original with that profile. Prints what came of it.
try_under_mutant() {
    local name=${1##*/} levels=(-O1 -O2 -O3 -Os '-O2 -flto') flags
    read -ra flags <<<"-w -I${1%/*} ${levels[$(cksum <<<"$name" | cut -d ' ' -f 1) % 5]}"
    rm -rf trial
    mkdir trial
    cd trial || return
    "$MUTATE" "$name" "$1" >mutant.c
    mv mutant.c "$name"
    if ! arctally gcc "${flags[@]}" -fprofile-generate "$name" -lm -o mutant 2>/dev/null ||
        ! { timeout -k 1 2 ./mutant; arctally-merge -q --portable -o app.dpi .; } &>/dev/null; then
        echo "untrained $name"
    elif compile_stale "${flags[@]}" "$1" -lm -o stale && timeout 60 ./stale &>/dev/null; then
        echo "passed $name"
    elif [[ ! -s messages ]] && ! { gcc "${flags[@]}" "$1" -lm && timeout 60 ./a.out; } &>/dev/null; then
        echo "unusable $name"
    else
        echo "FAILED $name, ${flags[*]}: $(head -n 3 messages)"
    fi
}

assert_all_run_under_mutants() { # LEAST-PASSED SOURCE...
    local source
    for source in "${@:2}"; do
        (trap - ERR && set +e && try_under_mutant "$source")
    done >verdicts
    cut -d ' ' -f 1 verdicts | sort | uniq -c
    assert_lacks verdicts ^FAILED
    assert_between "$1" $# "$(count_matches verdicts ^passed)" 'programs that passed'
}

test_our_programs_under_their_mutants() {
    assert_all_run_under_mutants 5 "$DATA"/flow/{conditions,goto,locals,loops,setjmp,values}.c
}

# Each part takes every fourth test.
run_execute_tests() { # PART
    local all part=() i
    all=("$(gcc_sources "$(gcc_major)")"/gcc/testsuite/gcc.c-torture/execute/*.c)
    for ((i = $1; i < ${#all[@]}; i += 4)); do
        part+=("${all[i]}")
    done
    assert_all_run_under_mutants $((${#part[@]} * 8 / 10)) "${part[@]}"
}

if is_full_run; then
    for part in 0 1 2 3; do
        define_test "gcc_execute_tests_$part" run_execute_tests "$part"
    done
fi
