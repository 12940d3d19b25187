# SPDX-License-Identifier: GPL-3.0-or-later
# A build that is optimised by one profile, and counts the next.

source "$ROOT/tests/e2e/oracle.bash"

# generation N NAME FLAG...: builds and runs, and leaves the profile's text in N.txt.
generation() {
    build "${@:2}" -O2 -fprofile-generate
    rm -f ./*.gcda
    setarch -R ./program >"$1.output"
    profile_text . | "$filter" >"$1.txt"
}

# The oracle is libgcov's ordinary training run. Stock GCC cannot do both jobs in one build.
counts_as_training_does() { # USE-FLAG NAME [LAUNCHER-OPTION]
    local filter=by_function number
    [[ ${3-} != --fast ]] || filter=edges_by_function
    generation 0 "$2"
    assert_matches 0.txt ' arcs .*: [1-9]'
    launcher=(arctally "${@:3}")
    generation 1 "$2"
    for number in 2 3; do
        arctally-merge -q --portable -o app.dpi .
        generation "$number" "$2" "$1" -Werror=missing-profile -Werror=coverage-mismatch
        assert_same 0.output "$number.output"
        assert_same 0.txt "$number.txt"
    done
}

define_test values counts_as_training_does -fprofile-use values
define_test values_portable counts_as_training_does -fprofile-use=app.dpi values
define_test values_portable_fast counts_as_training_does -fprofile-use=app.dpi values --fast
if is_full_run; then
    for name in attributes loops goto setjmp exceptions inline; do
        define_test "$name" counts_as_training_does -fprofile-use "$name"
        define_test "${name}_portable" counts_as_training_does -fprofile-use=app.dpi "$name"
    done
else
    define_test exceptions counts_as_training_does -fprofile-use exceptions
    define_test inline_portable counts_as_training_does -fprofile-use=app.dpi inline
fi

test_next_build_is_that_of_ordinary_training() {
    local filter=everything number use=()
    launcher=(arctally)
    for number in 1 2; do
        generation "$number" values "${use[@]}"
        build values -O2 -fprofile-use
        objdump -drs values.o >"$number.code"
        use=(-fprofile-use)
    done
    assert_same 1.code 2.code
}

# GCC guesses that a pointer is seldom null, and the profile knows better.
test_counters_go_where_the_profile_is_cold() {
    cat >app.c <<'END'
volatile int sink;
__attribute__((noipa)) void visit(int *item)
{
    if (item)
        sink = *item;
    else
        sink = -1, sink = -2;
}
int main(void) { for (int i = 0; i < 100000; i++) visit(i % 1000 ? 0 : &i); }
END
    arctally --fast gcc -O2 -fprofile-generate app.c -o app
    ./app
    arctally --fast gcc -O2 -fprofile-use -fprofile-generate -S app.c
    sed -n '/^visit:/,/ret$/p' app.s >usual_path.s
    assert_contains usual_path.s "\$-2"
    assert_eq 1 "$(count_matches usual_path.s 'incq')" 'counters on the usual path'
}

a_busy_thunk_is_not_cold() { # USE-FLAG
    cat >app.cc <<'END'
volatile int sink;
struct Named { virtual void name() {} };
struct Task { virtual void run() = 0; };
struct Both : Named, Task { void run() override; };
__attribute__((noipa)) void Both::run() { sink = 1; }
__attribute__((noipa)) void start(Task &task) { task.run(); }
int main() { Both both; for (int i = 0; i < 1000; i++) start(both); }
END
    arctally g++ -O2 -fprofile-generate app.cc -o app
    ./app
    arctally-merge -q --portable -o app.dpi .
    arctally g++ -O2 "$1" -fprofile-generate -c app.cc -fdump-tree-optimized=dump
    sed -n '/^;; Function.*_ZThn8/,/^}/p' dump >thunk
    assert_matches thunk '\[count: 1000\]'
    assert_lacks thunk '\[count: 0\]'
}
define_test a_busy_thunk_is_not_cold a_busy_thunk_is_not_cold -fprofile-use
define_test a_busy_thunk_is_not_cold_portable a_busy_thunk_is_not_cold -fprofile-use=app.dpi
