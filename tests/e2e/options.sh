# SPDX-License-Identifier: GPL-3.0-or-later
# GCC's profiling options and libgcov's variables mean what they mean with stock GCC.

source "$ROOT/tests/e2e/oracle.bash"

# In FLAG and SETTING, @ stands for the current folder.
build_and_run() { # SETTINGS FLAG...
    local settings
    read -ra settings <<<"${1//@/$PWD}"
    shift
    mkdir sub
    cp "$DATA"/flow/inline* sub
    "${launcher[@]}" g++ -O1 -c sub/inline_main.cc -o sub/main.o "${@//@/$PWD}"
    "${launcher[@]}" g++ -O1 -c sub/inline_other.cc -o other.o "${@//@/$PWD}"
    "${launcher[@]}" g++ sub/main.o other.o -o program "${@//@/$PWD}"
    env "${settings[@]}" ./program >output
}

# The folder's own name and the pid show in some paths.
without_side() {
    sed -E '/^file/ { s/([#/])(stock|tally)([#/])/\1SIDE\3/g; s/pid[0-9]+/pidN/; }'
}

files_and_sums() {
    without_side >records
    grep -E '^(file|FUNCTION)' records
    by_function <records
}

# Outside a coverage build, which object counts a call to an inline function is up to the inliner.
compare() { # EXPECTED-PATH-REGEX SETTINGS FLAG...
    on_both build_and_run "${@:2}"
    local filter=files_and_sums
    [[ $3 != --coverage ]] || filter=without_side
    assert_same_profiles "$filter"
    assert_matches tally.txt "^file $1"
}

define_test prefix compare 'out/.*/SIDE/sub/main.gcda' GCOV_PREFIX=@/out --coverage
define_test relative_prefix compare 'out/.*/SIDE/other.gcda' GCOV_PREFIX=out/ --coverage
define_test prefix_strip compare 'out/.*main.gcda' 'GCOV_PREFIX=@/out GCOV_PREFIX_STRIP=2' --coverage
define_test strip_everything compare 'out/main.gcda' 'GCOV_PREFIX=out GCOV_PREFIX_STRIP=99' --coverage
define_test strip_alone compare '.*/SIDE/other.gcda' GCOV_PREFIX_STRIP=1 --coverage
define_test strip_nonsense compare 'other.gcda' GCOV_PREFIX_STRIP=x --coverage
define_test profile_dir compare 'out/' '' --coverage -fprofile-dir=@/out
define_test relative_profile_dir compare 'out/' '' --coverage -fprofile-dir=out
define_test generate_path compare 'out/' '' -fprofile-generate=@/out
define_test profile_dir_pid compare 'pidN/' '' --coverage -fprofile-dir=@/pid%p
define_test profile_dir_variable compare 'a-blue/' COLOUR=blue --coverage '-fprofile-dir=@/a-%q{COLOUR}'
define_test profile_dir_unset compare 'a-/' '' --coverage '-fprofile-dir=@/a-%q{COLOUR}'
define_test prefix_path compare 'out/sub#main.gcda' '' -fprofile-generate=@/out -fprofile-prefix-path=@
define_test filter_files compare sub/main.gcda '' --coverage -fprofile-filter-files=main
define_test exclude_files compare other.gcda '' -fprofile-generate '-fprofile-exclude-files=\.h$;/usr/'
define_test atomic_update compare other.gcda '' -fprofile-generate -fprofile-update=atomic
define_test without_values compare other.gcda '' -fprofile-generate -fno-profile-values

build_app() {
    "${launcher[@]}" gcc -O2 -fprofile-generate ../app.c -o program
}

test_uninstrumented_function() {
    cat >app.c <<'END'
static volatile int sink;
__attribute__((noinline)) static void counted(int n) { while (n--) sink++; }
__attribute__((no_profile_instrument_function)) void left_alone(int n) { while (n--) counted(n); }
int main(void) { left_alone(sink + 9); return 0; }
END
    on_both build_app
    on_both run_program
    assert_same_profiles
    assert_eq 2 "$(grep -c '^FUNCTION' tally.txt)" functions
}

# The plugin and the runtime by hand stand for these flags.
compare_plugin_alone() { # STOCK-FLAG PLUGIN-FLAG...
    local libraries source=$DATA/flow/values.c
    read -ra libraries < <(arctally --print-libs gcc)
    mkdir stock tally
    (cd stock && gcc -O2 "$1" "$source" -o program)
    (cd tally && gcc -O2 -fplugin="$(arctally --print-plugin gcc)" "${@:2}" "$source" \
        "${libraries[@]}" -o program)
    on_both run_program
    assert_same_profiles
    assert_eq "$(ls stock)" "$(ls tally)" files
}

define_test plugin_alone compare_plugin_alone -fprofile-arcs
define_test plugin_arcs compare_plugin_alone -fprofile-arcs -fplugin-arg-arctally-mode=arcs
define_test plugin_coverage compare_plugin_alone --coverage -fplugin-arg-arctally-mode=coverage
define_test plugin_pgo compare_plugin_alone -fprofile-generate -fplugin-arg-arctally-mode=pgo
define_test plugin_lto compare_plugin_alone -fprofile-generate -fplugin-arg-arctally-mode=pgo -flto

build_across_modules() {
    "${launcher[@]}" gcc -O2 -fprofile-generate -fPIC -shared "$DATA/threads/library.c" -o library.so
    "${launcher[@]}" gcc -O2 -fprofile-generate "$DATA/threads/across.c" ./library.so -o program
}

only_indirect_calls() {
    grep -E '^(file|FUNCTION|  (arcs|indirect_call))'
}

test_indirect_calls_across_modules() {
    on_both build_across_modules
    on_both run_program
    assert_same_profiles only_indirect_calls
    assert_eq 2 "$(grep -cE 'indirect_call total=100( [0-9]+:(20|80)){2}$' tally.txt)" 'call sites'
}
