# SPDX-License-Identifier: GPL-3.0-or-later
# -fprofile-use=FILE.dpi on code that has not changed. Stock GCC with a fresh profile is the oracle.
source "$ROOT/tests/e2e/oracle.bash"
source "$ROOT/tests/e2e/portable.bash"

# The second checkout is elsewhere, and each of its sources starts with a comment and a blank line.
assert_code_of_a_fresh_profile() { # NAME FLAG...
    local launcher=(arctally) file comment
    [[ $1 != sieve ]] || need_fortran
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

test_two_checkouts_give_the_same_objects() {
    local folder
    train_sorter app
    for folder in one two/deeper; do
        mkdir -p $folder/build
        cp "$DATA"/stale/* app.dpi $folder
        (cd $folder/build && arctally gcc -O2 -g -fprofile-use="$HOME/$folder/app.dpi" \
            -ffile-prefix-map="$HOME/$folder=." -c "$HOME/$folder/sorter.c")
    done
    cmp {one,two/deeper}/build/sorter.o
}

test_nothing_is_left_behind() {
    train_sorter app
    mkdir source temporary
    cp "$DATA"/stale/* app.dpi source
    cp -r source before
    (cd source && TMPDIR=../temporary arctally gcc -O2 -fprofile-use=app.dpi -c sorter.c -o ../a.o)
    assert_same before source
    rmdir temporary
    (cd source && TMPDIR=../temporary arctally gcc -O2 -fprofile-use=app.dpi -c sorter.c -o ../b.o)
    cmp a.o b.o
}

# The copies of an inline function are summed, so each unit's gets the counts of the whole program.
test_an_inline_function_has_the_counts_of_all_its_copies() {
    echo 'void mark(); inline void twice() { mark(); mark(); }' >twice.h
    printf '#include "twice.h"\n%s\n' 'void other(int n) { while (n--) twice(); }' >other.cc
    printf '%s\n' '#include "twice.h"' '[[gnu::noipa]] void mark() {} void other(int);' \
        'int main() { twice(); other(100); }' >main.cc
    arctally g++ -O2 -fno-inline -fprofile-generate main.cc other.cc
    ./a.out
    arctally-merge --portable -o app.dpi .
    arctally g++ -O2 -fno-inline -fprofile-use=app.dpi -fdump-ipa-profile-details-blocks=dump -c other.cc
    assert_eq 202 "$(counts_of mark)"
}

test_the_profile_is_a_dependency() {
    local flags
    train_sorter app
    for flags in '-MD -c' '-MMD -MP -c' '-MM -MF marks.d' '-MD -save-temps -c'; do
        # shellcheck disable=SC2086 # A list of words.
        arctally gcc -O2 -fprofile-use=app.dpi $flags "${SORTER[1]}"
        assert_matches marks.d ' app.dpi'
        rm marks.d
    done
    need_fortran
    arctally gfortran -O2 -cpp -MD -fprofile-use=app.dpi -c "$DATA/flow/sieve.f90"
    assert_matches sieve.d ' app.dpi'
}

test_ccache_misses_when_the_profile_changes() {
    local compile=(arctally ccache gcc -O2 -fprofile-use=app.dpi -c "${SORTER[0]}")
    export CCACHE_DIR=$PWD/cache
    train_sorter app
    "${compile[@]}"
    cp sorter.o first.o
    "${compile[@]}"
    assert_matches <(ccache --print-stats) '^(direct|preprocessed)_cache_hit\s1$'
    train_sorter other -DREVERSED_TEST
    cp other.dpi app.dpi
    "${compile[@]}"
    assert_status 1 cmp first.o sorter.o
}

assert_build_stops() { # CAUSE
    assert_status 1 arctally gcc -O2 -fprofile-use=app.dpi -c "${SORTER[0]}"
    assert_matches stderr "app.dpi: .*$1"
    assert_absent sorter.o
}

test_a_missing_or_damaged_profile_stops_the_build() {
    local size offset
    assert_build_stops 'No such file.*arctally-merge --portable'
    : >app.dpi
    assert_build_stops 'the file is empty'
    echo 'version https://git-lfs.example/spec/v1' >app.dpi
    assert_build_stops 'git lfs pull'

    train_sorter whole
    sed 's/$/\r/' whole.dpi >app.dpi
    assert_build_stops 'must be a binary file'
    head -c -1 whole.dpi >app.dpi
    assert_build_stops 'cut short.*version control'
    size=$(stat -c %s whole.dpi)
    for ((offset = 0; offset < size; offset += 41)); do
        python3 -c 'import sys; data = bytearray(sys.stdin.buffer.read())
data[int(sys.argv[1])] ^= 4; sys.stdout.buffer.write(data)' $offset <whole.dpi >app.dpi
        assert_build_stops 'version control'
    done
}

test_compare_debug_with_saved_temporaries() {
    train_sorter app
    build_sorter -g -fcompare-debug -save-temps
    assert_eq 0 "$(stale_fact functions_estimated)"
}

test_a_folder_or_a_gcda_is_left_to_gcc() {
    gcc -O2 -fprofile-generate="$PWD/folder.dpi" "$DATA/flow/loops.c" -o loops
    ./loops
    arctally gcc -O2 -Werror -fprofile-use="$PWD/folder.dpi" "$DATA/flow/loops.c" -o loops
    mv loops ours
    gcc -O2 -Werror -fprofile-use="$PWD/folder.dpi" "$DATA/flow/loops.c" -o loops
    cmp loops ours
}

# The plugin's symbols are weak, so the linker would not miss a file of lib/ that it needs.
test_the_plugin_has_all_of_our_code_that_it_calls() {
    nm -Duj "$(arctally --print-plugin gcc)" | sort >needed
    nm -gj --defined-only "$BUILD/obj/host/libcommon.a" | sort >ours
    assert_contains ours portable_open_path
    comm -12 needed ours >missing
    assert_empty missing
}
