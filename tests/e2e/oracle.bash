# SPDX-License-Identifier: GPL-3.0-or-later
# Does everything twice, in stock/ with libgcov and in tally/ with arctally, and compares.
# The two names are equally long, so that both programs' stacks lie alike.

source "$ROOT/tests/harness/workloads.bash"

launcher=()         # what goes before the compiler: nothing, or arctally with its options
launcher_options=()

# on_both COMMAND...: runs it in each folder, with `launcher` set.
on_both() {
    local launcher=()
    mkdir -p stock tally
    (cd stock && "$@")
    launcher=(arctally "${launcher_options[@]}")
    (cd tally && "$@")
}

# build NAME FLAG...: makes ./program from a workload, or from the files flow/NAME*.
build() {
    local sources driver=gcc flags=()
    if [[ " ${ALL_WORKLOADS[*]} " == *" $1 "* ]]; then
        # Conda's compilers do not look for the libraries' headers by themselves.
        # The macro gives each object its own std::string. libstdc++'s counts only where inlined.
        build_workload "$1" "${launcher[@]}" gcc -idirafter /usr/include -D_GLIBCXX_ASSERTIONS \
            "${@:2}"
        return
    fi
    sources=("$DATA/flow/$1"*.[cf]*)
    case ${sources[0]} in
    *.cc) driver=g++ flags=(-std=gnu++20) ;;
    *.f90) driver=gfortran ;;
    esac
    "${launcher[@]}" "$driver" -w "${flags[@]}" "${@:2}" -c "${sources[@]}"
    "${launcher[@]}" "$driver" -w "${@:2}" ./*.o -o program
}

# Runs it with addresses that repeat, and adds what a user would see to `output`.
run_program() {
    local status=0
    setarch -R ./program "$@" >>output 2>&1 || status=$?
    echo "status $status" >>output
}

everything() {
    cat
}

only_edges() {
    grep -E '^(file|OBJECT_SUMMARY|FUNCTION|  (arcs|conditions|paths))'
}

# Each function's counts, summed over the objects that have a copy of it.
by_function() {
    awk -f "$ROOT/tests/harness/by_function.awk" | sort
}

edges_by_function() {
    only_edges | by_function
}

# assert_same_profiles [FILTER]: the outputs agree, and so does what FILTER keeps of the profiles.
assert_same_profiles() {
    local side
    assert_same stock/output tally/output
    for side in stock tally; do
        profile_text "$side" | "${1:-everything}" >"$side.txt"
    done
    assert_matches stock.txt 'arcs.* [1-9]'
    assert_same stock.txt tally.txt
}

# compare_runs FILTER NAME FLAG...: after one run, and after a second that merges into it.
compare_runs() {
    on_both build "${@:2}"
    nm tally/program >symbols
    assert_contains symbols __arctally_
    on_both run_program
    assert_same_profiles "$1"
    on_both run_program 1
    assert_same_profiles "$1"
}
