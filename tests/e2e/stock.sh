# SPDX-License-Identifier: GPL-3.0-or-later
# Objects from stock GCC, linked with our runtime, give libgcov's results.

# shellcheck source=tests/e2e/life.bash
source "$ROOT/tests/e2e/life.bash"

same_as_libgcov() { # SOURCE [FLAG...]
    local program
    gcc -O2 -fprofile-generate "${@:2}" -c "$1" -o app.o
    gcc -fprofile-generate app.o -o libgcov
    arctally gcc -fprofile-generate app.o -o ours
    for program in libgcov ours; do
        forget_counts
        "./$program" >"$program.txt"
        "./$program" >>"$program.txt"
        gcda_text app.gcda >>"$program.txt"
    done
    assert_same libgcov.txt ours.txt
}

define_test values same_as_libgcov "$DATA/flow/values.c"
define_test atomic_values same_as_libgcov "$DATA/flow/values.c" -fprofile-update=atomic

# The linker keeps the first object's copy of each inline function, whichever compiler made it.
shares_inline_functions() { # LEVEL
    local kinds name compile
    for kinds in gcc:gcc gcc:arctally arctally:gcc; do
        for name in "main ${kinds%:*}" "other ${kinds#*:}"; do
            compile=(g++)
            [[ $name == *gcc ]] || compile=(arctally g++)
            "${compile[@]}" "$1" --coverage -c "$DATA/flow/inline_${name% *}.cc"
        done
        [[ $kinds == gcc:gcc ]] || compile=(arctally g++)
        "${compile[@]}" --coverage inline_{main,other}.o -o app
        forget_counts
        { ./app && profile_text .; } >"$kinds.txt"
        assert_same gcc:gcc.txt "$kinds.txt"
    done
}

define_test inline_functions-O0 shares_inline_functions -O0
define_test inline_functions-O2 shares_inline_functions -O2

# Each module has its own runtime: libgcov in one, ours in the other.
test_modules_beside_libgcov() {
    local stock=(gcc -O2 -pthread -D_GNU_SOURCE -fprofile-generate -ftest-coverage)
    "${stock[@]}" -fPIC -shared "$DATA/cases/support/plugin.c" -o plugin.so
    instrumented "$DATA/cases/dlopen_dlclose.c" -o app
    assert_ending direct 'exit 0' 3000 ./app ./plugin.so
    instrumented -fPIC -shared "$DATA/cases/support/plugin.c" -o plugin.so
    "${stock[@]}" "$DATA/cases/dlopen_dlclose.c" -o app
    assert_ending direct 'exit 0' 3000 ./app ./plugin.so
}

test_support_is_linked_only_where_needed() {
    instrumented "$DATA/cases/abort.c" -o app
    nm app >names
    assert_contains names __arctally_start
    assert_lacks names '__gcov_(init|fork|topn_values_profiler)$'
}

# The runtime then comes before the objects on the linker's command line.
test_no_default_libraries() {
    gcc -O2 --coverage -c "$DATA/cases/abort.c" -o app.o
    instrumented -nodefaultlibs app.o -lc -o app
    assert_status 134 ./app
    assert_calls 1000 hot
}

test_gcc_11() {
    gcc-11 -O2 --coverage -c "$DATA/cases/abort.c" -o app.o
    instrumented app.o -o app
    assert_status 134 ./app
    GCOV=gcov-11 assert_calls 1000 hot
}

test_endings() {
    local name calls played=0
    plain --coverage -c "$LIFE/children.c" -o app.o
    instrumented app.o -o app
    while read -r name calls; do
        [[ $name =~ ^(execl.?|execv.?|exec_fails|fork|child_crashes)$ ]] || continue
        for mode in direct spool; do
            observe_in "$mode" ./app "$name" >ending
            assert_eq "$calls" "$(calls_of hot)" "calls of hot in scenario $name, $mode mode"
        done
        played=$((played + 1))
    done < <(./app)
    assert_eq 9 "$played" scenarios
}

# Whatever compiled code can refer to in libgcov, we define.
test_every_name_of_libgcov() {
    nm -gP --defined-only "$(gcc -print-file-name=libgcov.a)" 2>/dev/null | cut -d ' ' -f 1 |
        grep -E '^__gcov_(merge|exec|.*profiler|(init|exit|fork|dump|reset|indirect_call)$)' |
        sort >needed
    assert_contains needed __gcov_topn_values_profiler_atomic
    for archive in "$BUILD/lib/arctally/$(gcc -dumpmachine)"/libarctally*.a; do
        nm -gP --defined-only "$archive" | cut -d ' ' -f 1 | sort | comm -13 - needed >missing
        assert_empty missing
    done
}
