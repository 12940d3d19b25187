# SPDX-License-Identifier: GPL-3.0-or-later
# The formats of `arctally-report coverage`, the choice of files, and the marks that exclude lines.
# shellcheck disable=SC2016 # Backticks in a name, and variables of jq.

# shellcheck source=tests/e2e/coverage.bash
source "$ROOT/tests/e2e/coverage.bash"

test_all_formats_agree_and_keep_names_text() {
    local name format number=0
    start_checkout
    for name in '<img src=x>&amp;"q' 'a|b`c``d' '[x](y) @me' 'é,ü;漢' $'tab\tline\nend' 'back\slash'; do
        echo "int odd$((number++))(int x) { if (x) return 1; return 2; }" >"src/$name.c"
    done
    echo 'int formula(void) { return 0; }' >'=1+1.c'
    build_project build "$PWD/=1+1.c"
    build/app
    for format in json lcov cobertura sonarqube csv markdown; do
        arctally-report coverage --format=$format -o report.$format
    done
    cmark-gfm --unsafe -e table -e autolink report.markdown >report.html
    assert_eq 9 "$(jq '.files | length' report.json)" files
    python3 -B "$ROOT/tests/harness/read_formats.py" report
}

test_genhtml_reads_the_tracefile() {
    git init -q .
    cp "$DATA"/flow/inline* .
    arctally g++ --coverage inline_*.cc -o app
    ./app
    arctally-report coverage --format=lcov -o app.info
    assert_status 0 genhtml --branch-coverage -o html app.info
    assert_empty stderr
    assert_answer "$(sed -n 's/.*% (\([0-9]*\) of \([0-9]*\) .*/\1 \2/p' stdout | xargs)" \
        '.totals | .lines[], .functions[], .branches[]' coverage
    assert_contains app.info SF:inline.h
}

test_include_and_exclude() {
    start_checkout
    mkdir -p src/vendor/deep
    echo 'int deep(void) { return 0; }' >src/vendor/deep/deep.c
    printf '#include <byteswap.h>\nint swap(int x) { return bswap_32(x); }\n' >src/swap.c
    build_project build "$PWD/src/vendor/deep/deep.c"
    build/app
    assert_files 'src/main.c src/sign.c src/swap.c src/vendor/deep/deep.c'
    assert_files 'src/main.c src/sign.c src/swap.c' --exclude=src/vendor/
    assert_files 'src/main.c src/sign.c src/swap.c' --exclude='*/vendor/*'
    assert_files 'src/main.c' --include='src/*' --exclude='src/[sv]*'
    assert_files 'src/main.c src/sign.c' --include=./src/main.c --include="$PWD/src/sign.c"
    assert_answer byteswap.h '.files[].file | sub(".*/"; "")' coverage --include='/usr/include/*'
    assert_status 1 arctally-report coverage --include='source/*'
    assert_contains stderr 'source/*: --include selects no source'
    assert_status 0 arctally-report coverage --root=. --exclude='.*sign.*' --exclude=src/main.c
    assert_contains stderr ': .*sign.*: --exclude matches no source'
}

write_marked() { # PREFIX
    sed "s/MARK/$1_EXCL/" >marked.c <<'END'
volatile int seen;
void ignored(void) { seen++; } /* MARK_LINE */
int main(void)
{
    if (seen) /* MARK_BR_LINE */
        seen++; // MARK_LINE
    seen++; /* MARK_START */
    if (seen)
        seen++;
    seen++; /* MARK_STOP */
    /* MARK_BR_START */
    if (seen)
        seen++;
    /* MARK_BR_STOP */
    if (seen)
        seen++;
    return 0;
}
END
    gcc --coverage -c marked.c
    gcc --coverage marked.o -o app
    ./app
}

# Prints the lines, and then each branch's line, from a tracefile.
kept_in() {
    sed -n 's/^DA:\([0-9]*\),.*/\1/p' "$1" | xargs
    sed -n 's/^BRDA:\([0-9]*\),.*/\1/p' "$1" | xargs
}

test_marks_mean_what_they_do_for_lcov() {
    write_marked LCOV
    lcov --quiet --capture --directory . --rc lcov_branch_coverage=1 --output-file lcov.info
    arctally-report coverage --branches=gcc --format=lcov -o ours.info
    assert_eq $'3 5 10 12 13 15 16 17\n15 15' "$(kept_in lcov.info)"
    assert_eq "$(kept_in lcov.info)" "$(kept_in ours.info)"
    assert_answer 13 .totals.lines.total coverage --no-markers
}

test_marks_mean_what_they_do_for_gcovr() {
    write_marked GCOVR
    sed -i '2s|$| // GCOVR_EXCL_START|; 12s|$| // GCOVR_EXCL_STOP|' marked.c
    gcovr --root . --json gcovr.json
    arctally-report coverage --branches=gcc --format=lcov -o ours.info
    assert_eq "$(jq -r '.files[].lines | map(select((."gcovr/noncode" or ."gcovr/excluded") | not))
        | (map(.line_number), map(.line_number as $n | .branches[] | $n)) | join(" ")' gcovr.json)" \
        "$(kept_in ours.info)"
}

test_marks_for_functions_and_marks_that_do_not_pair() {
    start_checkout
    sed -i 's|^int unused.*|& // GCOVR_EXCL_FUNCTION|' src/sign.c
    sed -i 's|^{|{ // LCOV_EXCL_STOP|' src/main.c
    build_project
    build/app
    assert_lines '1:1 3:1 4:0 5:1' src/sign.c 2>stderr
    assert_contains stderr 'src/main.c:3: this mark ends a section that no mark has started'
}
