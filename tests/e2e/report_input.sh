# SPDX-License-Identifier: GPL-3.0-or-later
# arctally-report on damaged files, awkward names and wrong usage.

# shellcheck source=tests/e2e/report.bash
source "$ROOT/tests/e2e/report.bash"

test_corrupt_inputs_follow_the_merges_policy() {
    local view
    build_shop
    into spool ./shop
    cp -r spool good
    head -c 100 spool/*/*.dyn >spool/cut.dyn
    echo earlier >out
    for view in summary functions blocks calls ranks 'diff good' callgrind html; do
        # shellcheck disable=SC2086 # One is two words.
        assert_status 1 arctally-report $view spool -o out
        assert_contains stderr 'spool/cut.dyn: corrupt at offset'
        assert_contains stderr --skip-corrupt
        assert_eq earlier "$(<out)" 'the output'
    done
    assert_answer '1 1 skipped' '.facts.files, .facts.files_skipped, .warnings[-1].code' \
        summary --skip-corrupt spool
    assert_status 0 arctally-report functions --max-skipped=50% spool
    assert_contains stderr 'skipped spool/cut.dyn'
    assert_status 1 arctally-report functions --max-skipped=0 spool
    mkdir empty
    assert_status 1 arctally-report functions empty
    assert_contains stderr 'found no profile'
}

test_a_damaged_or_stale_gcno_is_named() {
    local unnamed='[.functions[] | select(.symbol | not)] | length'
    build_shop -ftest-coverage -fno-profile-values
    ./shop
    truncate -s -3 stock.gcno
    assert_status 1 arctally-report functions .
    assert_contains stderr 'stock.gcno: corrupt at offset'
    assert_answer 3 "$unnamed" functions --skip-corrupt .

    sed -i 's/return total;/if (total < 0) return 0; &/' stock.c
    gcc -O0 --coverage -c stock.c
    assert_answer 1 "$unnamed" functions . 2>stderr
    assert_matches stderr 'stock.gcno, is of another build'
}

# A .gcno has no checksum, so damage can reach the graphs.
test_no_byte_of_a_gcno_can_crash_it() {
    local size offset step=7 status
    build_shop -ftest-coverage -fno-profile-values
    ./shop
    cp stock.gcno whole
    size=$(stat -c %s whole)
    ! is_full_run || step=1
    for ((offset = 0; offset < size; offset += step)); do
        cp whole stock.gcno
        printf '\002' | dd of=stock.gcno bs=1 seek=$offset conv=notrunc status=none
        status=0
        arctally-report html -j 1 -o - stock.gcda >page 2>stderr || status=$?
        assert_between 0 1 $status "the status after damage at $offset"
    done
}

test_names_stay_text() {
    local format label
    cat >odd.c <<'END'
#line 1 "/\"quoted\", \033[31m\n\377.c"
int main(void) { return 0; }
END
    arctally gcc -O0 -fprofile-generate odd.c -o app
    for label in '=1+1' +1 -1 @SUM ' =1' $'\t=1' $'\e]0;title\a' $'\xc2\x9b31m'; do
        into spool "ARCTALLY_LABEL=$label" ./app
    done

    for format in text csv json; do
        arctally-report functions --format=$format spool >"functions.$format"
        arctally-report summary --table=processes --format=$format spool >"labels.$format"
    done
    arctally-report callgrind -o functions.callgrind spool
    cat functions.* labels.* >all
    assert_lacks all '[^ -~]'
    assert_contains functions.text '"quoted", \x1b[31m\x0a\xff.c:1'
    assert_contains functions.csv ',"/""quoted"", \x1b[31m\x0a\xff.c",'
    assert_eq "' =1 '+1 '-1 '=1+1 '@SUM \\x09=1" \
        "$(cut -d , -f 8 labels.csv | grep -E '[1M]$' | sort | paste -sd ' ')" 'the labels'
    assert_eq true "$(jq 'any(.processes[].label; . == "\u001b]0;title\u0007")' labels.json)"
}

test_it_never_replaces_a_profile() {
    build_shop
    into spool ./shop
    arctally-merge -q -o all.dpi spool
    cp all.dpi renamed
    assert_status 1 arctally-report html -o renamed spool
    assert_status 1 arctally-report functions -o all.dpi all.dpi
    assert_status 1 arctally-report watch --trace=spool/trace.dyn spool
    assert_contains stderr 'must not take the place of a profile'
    assert_same all.dpi renamed
    assert_absent spool/trace.dyn
}

test_a_failed_write_fails() {
    build_shop
    into spool ./shop
    assert_status 1 arctally-report html -o /dev/full spool
    assert_contains stderr '/dev/full: cannot write it'
    assert_status 1 arctally-report callgrind -o shop.c/out spool
    assert_status 1 sh -c 'arctally-report functions spool >/dev/full'
}

refuses() { # MESSAGE ARGUMENT...
    assert_status 2 arctally-report "${@:2}"
    assert_contains stderr "$1"
    assert_empty stdout
}

test_wrong_usage() {
    build_shop
    into spool ./shop
    refuses 'no view is named'
    refuses "'spool' is not a view" spool
    refuses 'no input is named' functions
    refuses 'diff compares two inputs' diff spool
    refuses 'needs -o FILE' html spool
    refuses 'takes text, csv or json' functions --format=xml spool
    refuses 'takes a number of rows' functions --top=-1 spool
    refuses 'such as 90% or 0.9' diff --min-overlap=90 spool spool
    refuses 'does not take --min-overlap' functions --min-overlap=1 spool
    refuses 'number of seconds' watch --interval=0 spool
    refuses 'only: facts, ranks, hosts, functions' ranks --table=calls spool
    assert_status 0 arctally-report --help
    assert_contains stdout 'Usage: arctally-report VIEW'
}
