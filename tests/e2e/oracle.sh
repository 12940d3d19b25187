# SPDX-License-Identifier: GPL-3.0-or-later
# Our profiles equal libgcov's, record for record. The expected values come from running stock GCC.

source "$ROOT/tests/e2e/oracle.bash"
time_limit 600

FLOWS=(pure attributes loops goto setjmp exit values exceptions coroutines inline)
CONFIGURATIONS=(-O0 -O1 '-O2 -g' -O3 '-O2 -fPIC' '-O2 -flto')

# define_case PREFIX NAME 'FLAG...' COMMAND...: a test of `COMMAND NAME FLAG...`.
define_case() {
    local flags
    read -ra flags <<<"$3"
    define_test "$1_$2${3// /}" "${@:4}" "$2" "${flags[@]}"
}

# A function that libstdc++.so has too is counted only where it was inlined, so its counts are up to
# the inliner. This lists the idents of a program's such functions, for `own_edges` to leave out.
find_library_functions() { # NAME FLAG...
    mkdir graph
    (cd graph && build "$@" -fprofile-arcs -fno-lto -fdump-ipa-cgraph)
    nm -Dj "$(g++ -print-file-name=libstdc++.so)" | sed 's/@.*//' >exported
    awk -F '[ /]+' 'FILENAME == "exported" { exported[$1]; next }
        /^[^ ]+\/[0-9]+ / { name = $1 }
        /^  Profile id: / && name in exported { print "ident=" $NF "," }' exported graph/*.cgraph >idents
    assert_matches idents '^ident=[0-9]+,$'
}

own_edges() {
    only_edges | awk 'FILENAME == "idents" { skipped[$1]; next }
        $1 == "FUNCTION" { skips = $2 in skipped } !skips' idents -
}

# Value profiles are compared too, except where a site sees more values than a list holds.
# Which object counts a call to an inline function is up to the inliner.
compare_profiles() { # NAME FLAG...
    local filter=everything
    [[ " ${FLOWS[*]} " == *" $1 "* ]] || filter=only_edges
    [[ $1 != inline ]] || filter=by_function
    [[ $1 != query ]] || filter=edges_by_function
    if [[ $1 == concordance && $2 != -O0 ]]; then
        find_library_functions "$@"
        filter=own_edges
    fi
    compare_runs "$filter" "$@" -fprofile-generate
}

compare_edges() { # NAME FLAG...
    local filter=everything
    [[ $1 != @(inline|query) ]] || filter=by_function
    compare_runs "$filter" "$@" -fprofile-arcs
}

compare_fast() { # NAME FLAG...
    local filter=edges_by_function
    if [[ $1 == concordance ]]; then
        find_library_functions "$@"
        filter=own_edges
    fi
    launcher_options=(--fast)
    compare_runs "$filter" "$@" -fprofile-generate
    # Sampled values must still agree with their blocks' counts.
    (cd tally && build "$@" -fprofile-use -Werror=missing-profile)
}

disassemble() {
    objdump -drs ./*.o >code.txt
}

compare_code() { # NAME FLAG...
    on_both build "$@" -fprofile-generate
    on_both run_program
    on_both build "$@" -fprofile-use -Werror=missing-profile
    on_both disassemble
    assert_same stock/code.txt tally/code.txt

    # The comparison would be empty if the profile had no effect.
    mkdir plain
    (cd plain && build "$@" -fprofile-use && disassemble)
    ! cmp -s plain/code.txt stock/code.txt || fail "the profile did not change the code"
}

write_gcov_report() { # OPTION...
    gcov "$@" --stdout ./*.gcda >report
}

# Conditions came with GCC 14 and paths with 15. With -pthread, libgcov's updates are atomic.
compare_masks() { # NAME FLAG...
    local flags=(--coverage -pthread) kinds=(arcs) views=() kind
    (($(gcc_major) < 14)) || flags+=(-fcondition-coverage) kinds+=(conditions) views+=(--conditions)
    (($(gcc_major) < 15)) || flags+=(-fpath-coverage) kinds+=(paths) views+=(--prime-paths)
    compare_runs everything "$@" "${flags[@]}"

    # The second run has threads, and must find every bit by itself.
    rm {stock,tally}/*.gcda
    on_both run_program 1
    assert_same_profiles
    for kind in "${kinds[@]}"; do
        assert_matches tally.txt "^  $kind .*[1-9]"
    done
    on_both write_gcov_report "${views[@]}"
    assert_same stock/report tally/report
}

for name in "${FLOWS[@]}"; do
    for flags in "${CONFIGURATIONS[@]}"; do
        define_case pgo "$name" "$flags" compare_profiles
    done
    define_case edges "$name" -O2 compare_edges
    define_case fast "$name" -O2 compare_fast
    define_case other_gcc "$name" -O2 on_other_gcc compare_profiles
done
define_case coverage inline -O2 compare_masks
define_case pgo pure '-Og -fipa-modref' compare_profiles
for flags in -O0 -O2; do
    for name in conditions setjmp exceptions; do
        define_case masks "$name" "$flags" compare_masks
    done
done
for flags in '-O1 -g' '-O2 -g' '-O2 -flto -flto-partition=max' '-O3 -fsplit-stack'; do
    define_case pgo locals "$flags -fPIC -fchecking" compare_profiles
done
define_case other_gcc loops '-O2 -fPIC -flto' on_other_gcc compare_profiles
define_case other_gcc values -O0 on_other_gcc compare_fast
for name in values loops exceptions; do
    define_case code "$name" -O2 compare_code
done

if is_full_run; then
    for name in "${ALL_WORKLOADS[@]}"; do
        for flags in "${CONFIGURATIONS[@]}"; do
            define_case pgo "$name" "$flags" compare_profiles
        done
        define_case edges "$name" -O2 compare_edges
        define_case fast "$name" -O2 compare_fast
        [[ $name == @(json|concordance|query) ]] || define_case code "$name" -O2 compare_code
    done
else
    define_case pgo script -O0 compare_profiles
    define_case pgo json '-O2 -g' compare_profiles
    define_case pgo image '-O1' compare_profiles
    define_case pgo compress '-O2 -flto' compare_profiles
    define_case fast demangle -O2 compare_fast
    define_case code compress -O2 compare_code
fi
