# SPDX-License-Identifier: GPL-3.0-or-later
# The launcher: which commands it changes, and that each kind of compile and link then counts.

SOURCE=$DATA/cases/return_main.c

# Runs ./app, which must count with our runtime alone. Stock objects have no code of ours.
assert_counts() {
    nm app >symbols
    assert_contains symbols __arctally_
    assert_lacks symbols '__gcov_(open|read_unsigned)'
    assert_status 0 ./app
    assert_empty stderr
    assert_calls 1000 hot
    find . -name '*.gcda' -print0 | xargs -0 arctally-dump --check
}

one_command() { # COMMAND...
    "$@" "$SOURCE" -o app 2>messages
    assert_empty messages
    assert_counts
}

define_test coverage one_command arctally gcc --coverage
define_test profile_arcs one_command arctally gcc -fprofile-arcs -ftest-coverage
define_test profile_generate one_command arctally gcc -O2 -fprofile-generate -ftest-coverage
define_test static one_command arctally gcc --coverage -static
define_test no_pie one_command arctally gcc --coverage -fno-pie -no-pie
define_test lto one_command arctally gcc -O2 --coverage -flto
define_test language_option one_command arctally gcc --coverage -x c
define_test named_twice one_command arctally arctally gcc --coverage
define_test compiler_path one_command arctally "$(command -v gcc)" --coverage
define_test abbreviated one_command arctally gcc --cov
define_test two_dashes one_command arctally gcc --profile-arcs --test-coverage
define_test linker_word_like_an_option one_command arctally gcc --coverage --for-linker -E
define_test pipe one_command arctally gcc --coverage -pipe
define_test saved_temporaries one_command arctally gcc --coverage -save-temps
define_test wrapped_programs one_command arctally gcc --coverage -wrapper env
define_test odd_text one_command arctally gcc --coverage -O2 -flto $'-DTEXT=a\\\n "b\' -E\\'
define_test static_by_linker one_command arctally gcc --coverage -no-pie -static-libgcc -Wl,-static
define_test static_by_linker_state one_command arctally gcc --coverage -no-pie -static-libgcc \
    -Xlinker -Bstatic
define_test static_for_a_while one_command arctally gcc --coverage -Wl,--push-state,-static -lm \
    -Wl,--pop-state
define_test other_gcc on_other_gcc one_command arctally gcc --coverage

test_flag_from_a_specs_file() {
    printf '*self_spec:\n+ -fprofile-arcs -ftest-coverage\n\n' >counting
    one_command arctally gcc --specs counting
}

test_static_pie() {
    need_plain_build gcc -static-pie "$SOURCE"
    one_command arctally gcc --coverage -static-pie
}

test_mpi_wrapper() {
    need_plain_build mpicc.mpich "$SOURCE"
    one_command arctally mpicc.mpich --coverage
}

two_commands() { # 'COMPILE-FLAG...' LINK-FLAG...
    local flags
    read -ra flags <<<"$1"
    arctally gcc --coverage "${flags[@]}" -c "$SOURCE" -o app.o
    arctally gcc app.o "${@:2}" -o app
    assert_counts
}

define_test separate_link two_commands '' --coverage
define_test link_by_library two_commands '' -lgcov
define_test link_by_separate_word two_commands '' -l gcov
define_test link_by_linker_word two_commands '' -Wl,-lgcov
define_test link_by_long_linker_word two_commands '' -Wl,--library=gcov
define_test link_by_two_linker_words two_commands '' -Wl,-l,gcov
define_test link_without_default_libraries two_commands '' -nodefaultlibs -lgcov -lc -lgcc
define_test lto_link_by_library two_commands '-O2 -flto' -lgcov
define_test lto_link_in_parts two_commands '-O2 -flto' -O2 -flto -flto-partition=max --coverage

test_assembly() {
    arctally gcc --coverage -S "$SOURCE" -o app.s
    arctally gcc --coverage app.s -o app
    assert_counts
}

test_standard_input() {
    arctally gcc --coverage -I"$DATA/cases" -x c - -o app <"$SOURCE"
    assert_counts
}

partial_link() { # FLAG...
    arctally gcc --coverage "$@" -c "$SOURCE" -o part.o
    arctally gcc --coverage "$@" -r part.o -o whole.o
    nm whole.o >symbols
    assert_lacks symbols ' [Tt] __gcov_(init|dump)$'
    arctally gcc --coverage whole.o -o app
    assert_counts
}

define_test partial_link partial_link
define_test partial_link_with_lto partial_link -O2 -flto -flinker-output=nolto-rel

test_shared_library() {
    arctally gcc --coverage -fPIC -shared -Wl,--no-undefined "$SOURCE" -o app.so
    gcc ./app.so -o app
    ./app
    assert_calls 1000 hot
}

test_shared_library_by_linker_option() {
    arctally gcc --coverage -Wl,-shared "$SOURCE" -o app.so
    gcc ./app.so -o app
    ./app
    assert_calls 1000 hot
}

test_response_file_beyond_the_limit_of_exec() {
    arctally gcc --coverage -c "$SOURCE" -o 'my "app".o'
    ar rc empty.a
    seq 800 | sed "s,.*,$(printf './%.0s' {1..1500})empty.a," >archives
    printf '%s\n' "'my \"app\".o'" @archives "$(gcc -print-file-name=libgcov.a)" >inputs
    (ulimit -s 8192 && arctally gcc @inputs -o app)
    nm app >symbols
    assert_contains symbols __arctally_start
    ./app
    assert_calls 1000 hot
}

test_response_file_of_the_linker() {
    echo -lgcov >libraries
    two_commands '' -Wl,@libraries
}

test_response_files() {
    cp "$SOURCE" 'my app.c'
    printf '%s\r\n' "-I'$DATA/cases'" '--cover"age"' >inner
    printf '%s\n' @inner 'my\ app.c' '-o app' >outer
    arctally gcc @outer
    assert_counts
}

# A stock object would take its functions from libgcov, if the linker were to see that.
test_path_to_libgcov() {
    local path words
    path=$(gcc -print-file-name=libgcov.a)
    gcc --coverage -c "$SOURCE" -o app.o
    echo "-Wl,$path" >inputs
    for words in "$path" "-Wl,$path" "-Xlinker $path" @inputs \
        "-Wl,--whole-archive,$path,--no-whole-archive"; do
        read -ra words <<<"$words"
        rm -f app.gcda
        arctally gcc app.o "${words[@]}" -o app
        assert_counts
    done
}

test_libgcov_as_the_value_of_an_option() {
    arctally gcc "$SOURCE" -Wl,--exclude-libs,libgcov.a -Xlinker --exclude-libs -Xlinker libgcov.a -o app
    assert_lacks <(nm app) __arctally_
    arctally gcc --coverage "$SOURCE" -o libgcov.a
    assert_exists libgcov.a
}

test_stock_objects_count_beside_ours() {
    g++ -O2 --coverage -c "$DATA"/flow/inline_{main,other}.cc
    g++ --coverage ./*.o -o app
    ./app
    profile_text . >expected
    rm ./*.gcda
    arctally g++ -O2 --coverage -c "$DATA/flow/inline_main.cc"
    arctally g++ --coverage ./*.o -o app
    ./app
    profile_text . >actual
    assert_eq 2 "$(grep -c '^file' actual)" files
    assert_same expected actual
}

# The compiler here is GCC only when it is asked what it would do.
runs_unchanged() { # ARGUMENT...
    cat >compiler <<'END'
#!/bin/sh
[ "$1" != '-###' ] || exec gcc "$@"
printf '%s\n' "$@"
exit 7
END
    chmod +x compiler
    touch a.c
    assert_status 7 arctally --fast ./compiler "$@"
    assert_eq "$(printf '%s\n' "$@")" "$(<stdout)" arguments
    assert_empty stderr
}

define_test leaves_plain_build runs_unchanged -O2 'a b.c' '' -o app
define_test leaves_profile_use runs_unchanged -fprofile-use -c a.c
define_test leaves_preprocessing runs_unchanged --coverage -E a.c
define_test leaves_dependencies runs_unchanged --coverage -MM a.c
define_test leaves_questions runs_unchanged --coverage --version
define_test leaves_undone_flag runs_unchanged -fprofile-generate -fno-profile-generate a.c
define_test leaves_option_values runs_unchanged a.c -o --coverage -L -fprofile-arcs
define_test leaves_syntax_check runs_unchanged --coverage -fsyntax-only a.c
define_test leaves_wrong_command runs_unchanged --coverage --no-such-option a.c
define_test leaves_32_bit_link runs_unchanged -m32 a.c -lgcov

test_leaves_32_bit_code_to_libgcov() {
    [[ $(uname -m) == x86_64 ]] || skip 'there is no -m32'
    echo 'int one(void) { return 1; }' >a.c
    gcc -m32 --coverage -frandom-seed=1 -c a.c
    mv a.o stock.o
    assert_status 0 arctally gcc -m32 --coverage -frandom-seed=1 -c a.c
    assert_contains stderr 'libgcov counts this code'
    cmp stock.o a.o
}

test_leaves_other_compilers_that_do_not_profile() {
    assert_status 0 arctally echo -c test-coverage.c -lgcov
    assert_eq '-c test-coverage.c -lgcov' "$(<stdout)"
}

test_compiler_failure_passes_through() {
    echo 'int main(void) { return nothing; }' >bad.c
    assert_status 1 arctally gcc --coverage bad.c
    assert_contains stderr undeclared
}

refuses() { # STATUS TEXT ARGUMENT...
    assert_status "$1" arctally "${@:3}"
    assert_contains stderr "$2"
    assert_empty stdout
}

define_test refuses_nothing refuses 2 'no compiler is named'
define_test refuses_unknown_option refuses 2 "'--quick'" --quick gcc
define_test refuses_addressing refuses 2 "only choice is 'tls'" --addressing=fs gcc
define_test refuses_empty_dir refuses 2 'needs a path' --dir= gcc
define_test refuses_absent_compiler refuses 1 "cannot run 'no-such-cc'" no-such-cc --coverage a.c
define_test refuses_other_compiler refuses 1 "'true' is not GCC" true --coverage a.c

pretend_to_be() { # VERSION
    printf '#!/bin/sh\necho "Target: %s"; echo "gcc version %s (test)"\n' "$(gcc -dumpmachine)" "$1" >g++-x
    chmod +x g++-x
}

test_refuses_old_gcc() {
    pretend_to_be 9.5.0
    refuses 1 'is GCC 9.5.0, and profiling needs GCC 11' ./g++-x --coverage a.c
}

test_names_the_command_that_builds_a_plugin() {
    pretend_to_be 99.1.0
    refuses 1 "TARGET_GCC=$PWD/gcc-x" ./g++-x --coverage a.c
    assert_eq 1 "$(wc -l <stderr)" lines
}

test_warns_of_one_base_name() {
    mkdir one two
    echo 'int f(void); int main(void) { return f(); }' >one/part.c
    echo 'int f(void) { return 0; }' >two/part.c
    assert_status 0 arctally gcc --coverage one/part.c two/part.c
    assert_contains stderr 'one/part.c and two/part.c have one base name'
}

test_moved_tree() {
    mkdir -p 'new place/bin'
    cp "$BUILD/bin/arctally" 'new place/bin'
    cp -r "$BUILD/lib" 'new place'
    ln -s 'new place/bin/arctally' link
    assert_eq "$PWD/new place" "$(./link --print-plugin gcc | sed 's,/lib/arctally/.*,,')" tree
    one_command ./link gcc --coverage
    rm app*
    one_command gcc --coverage -fplugin="$(./link --print-plugin gcc)" "$(./link --print-libs gcc)"
}

# Both ways round: a second build is a hit, and a changed plugin is a miss.
through_ccache() { # COMMAND...
    hits() { ccache --print-stats | awk '/_cache_hit/ { sum += $2 } END { print sum }'; }
    mkdir -p tree/bin
    cp "$BUILD/bin/arctally" tree/bin
    cp -r "$BUILD/lib" tree
    PATH=$PWD/tree/bin:$PATH
    "$@" --coverage -c "$SOURCE" -o app.o
    rm app.o app.gcno
    "$@" --coverage -c "$SOURCE" -o app.o
    assert_eq 1 "$(hits)" hits
    "$@" --coverage app.o -o app
    assert_counts

    # make relinks the launcher whenever a plugin changes.
    echo >>"$(arctally --print-plugin gcc)"
    [[ $1 == arctally ]] || echo >>tree/bin/arctally
    "$@" --coverage -c "$SOURCE" -o app.o
    assert_eq 1 "$(hits)" 'hits after the change'
}

define_test ccache_inside through_ccache arctally ccache gcc
define_test ccache_outside through_ccache ccache arctally gcc

test_launcher_is_relinked_with_the_plugin() {
    local plugin tree=${BUILD#"$ROOT"/}
    plugin=$(arctally --print-plugin gcc)
    make -C "$ROOT" --dry-run --what-if="${plugin#"$ROOT"/}" BUILD="$tree" "$tree/bin/arctally" >plan
    assert_contains plan "-o $tree/bin/arctally"
}

# The warning's own command must deliver the counts, and so end the warnings.
warns_until_merged() { # SETTING LAUNCHER-OPTION...
    local use=(env "$1" arctally "${@:2}" gcc -O2 -fprofile-use -Wno-missing-profile "$SOURCE" -o app)
    assert_status 0 "${use[@]}"
    assert_empty stderr
    arctally "${@:2}" gcc -O2 -fprofile-generate -ftest-coverage "$SOURCE" -o app
    env "$1" JOB=7 ./app
    assert_status 0 "${use[@]}"
    assert_contains stderr 'not yet in the .gcda files'
    eval "$(sed -n 's/.*first run: //p' stderr)"
    assert_calls 1000 hot
    assert_status 0 "${use[@]}"
    assert_empty stderr
}

define_test warns_of_spool warns_until_merged "ARCTALLY_DIR=it's [a] spool"
define_test warns_of_prof_dir warns_until_merged PROF_DIR=spool
define_test warns_of_compiled_in_spool warns_until_merged ARCTALLY_DIR= --dir=spool
define_test warns_of_spool_with_placeholders warns_until_merged 'ARCTALLY_DIR=%h/%q{JOB}-%p'
