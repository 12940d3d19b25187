# SPDX-License-Identifier: GPL-3.0-or-later
# arctally-dump, with gcov-dump as the oracle.

source "$ROOT/tests/e2e/merge.bash"

equals_gcov_dump() {
    local flags=(-O1 -fprofile-generate -ftest-coverage) options=('' -l -p -r -lp -lr -lpr) option
    (($(gcc_major) < 13)) || options+=(-ls -lrs)
    (($(gcc_major) < 14)) || flags+=(-fcondition-coverage)
    (($(gcc_major) < 15)) || flags+=(-fpath-coverage)
    gcc "${flags[@]}" "$DATA"/merge/{main,work}.c -o app
    ./app {1..40}
    g++ "${flags[@]}" "$DATA"/flow/inline_{main,other}.cc -o inline
    ./inline >/dev/null
    arctally-merge -q -o ours .
    for option in "${options[@]}"; do
        gcov-dump ${option:+"$option"} ./*.gc?? ours/* >expected
        arctally-dump ${option:+"$option"} ./*.gc?? ours/* >actual
        assert_same expected actual
    done
    # gcov-dump itself mistakes some of its long options.
    assert_eq "$(arctally-dump -lprs ./*.gc??)" \
        "$(arctally-dump --long --positions --raw --stable ./*.gc??)" 'long options'
}
define_test equals_gcov_dump equals_gcov_dump
define_test equals_other_gcov_dump on_other_gcc equals_gcov_dump

test_own_formats() {
    local file
    build_app
    train 'a "label"' 100
    arctally-merge -o all.dpi spool
    for file in "$(dyn_of label)" all.dpi; do
        assert_status 0 arctally-dump -l "$file"
        assert_contains stdout 'COUNTERS arcs'
        arctally-dump --json "$file" >json
        assert_eq 'a "label" exit' "$(jq -r '.files[].inputs[] | "\(.label) \(.ending)"' json)"
        assert_eq '[[100],[[100,100]]]' "$(jq -c '.files[].objects[].functions[] |
            select(.name == "hot").counters | [.arcs, .topn[0].values]' json)"
    done
}

test_check() {
    build_app
    train first 100
    ./app 20
    assert_status 0 arctally-dump --check .
    assert_empty stdout
    assert_empty stderr
    flip_bit app-work.gcda 70
    truncate -s -5 app-main.gcno
    assert_status 1 arctally-dump --check .
    assert_contains stderr 'app-work.gcda: corrupt at offset'
    assert_contains stderr 'app-main.gcno: corrupt at offset'
    assert_contains stderr '2 of 5 files failed'
    assert_status 2 arctally-dump --check
}

test_damage_shows_what_was_readable() {
    build_with gcc
    ./app 100
    head -c 300 app-work.gcda >cut.gcda
    assert_status 1 arctally-dump cut.gcda
    assert_contains stdout 'FUNCTION ident='
    assert_contains stderr 'cut.gcda: corrupt at offset'
    assert_status 1 arctally-dump --json cut.gcda
    assert_eq '1 corrupt' "$(jq -r '.files[] | "\(.objects[].runs) \(.error.kind)"' stdout)"
}

test_libgcov_merges_into_our_file() {
    build_with gcc
    ./app 100
    arctally-merge -o . app-work.gcda
    assert_eq sealed "$(arctally-dump --json app-work.gcda | jq -r '.files[].objects[].trailer')"
    ./app 100
    assert_eq outdated "$(arctally-dump --json app-work.gcda | jq -r '.files[].objects[].trailer')"
    ./app 20 3
    arctally-dump --check app-work.gcda
    assert_delivered 223
}

test_other_byte_order() {
    build_with gcc
    ./app 100 20
    mkdir swapped
    objcopy -I binary -O binary --reverse-bytes=4 app-work.gcda swapped/app-work.gcda
    assert_eq "$(gcov-dump -lp swapped/*)" "$(arctally-dump -lp swapped/*)"
    arctally-merge -o ours swapped
    assert_eq "$(gcda_text app-work.gcda)" "$(gcda_text ours/app-work.gcda)"
}
