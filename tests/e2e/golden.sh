# SPDX-License-Identifier: GPL-3.0-or-later
# Every release must read the files of every earlier one. scripts/make-golden made them.

hot_in() { # PROFILE
    arctally-merge --quiet -o sum.dpi "$@"
    arctally-dump --json sum.dpi | jq -c '.files[].objects[].functions[] |
        select(.ident == 812662003).counters | [.arcs[0], .topn[0].values]'
}

reads_set() {
    cp -r "$1/." .
    arctally-dump --check .
    assert_eq '[100,[[100,100]]]' "$(hot_in app-work.gcda)"
    assert_eq '[100,[[100,100]]]' "$(hot_in --label=finished spool)"
    assert_eq '[120,[[20,20],[100,100]]]' "$(hot_in spool)"
    assert_eq '[120,[[20,20],[100,100]]]' "$(hot_in all.dpi)"
    assert_eq '[30,[[3,30]]]' "$(hot_in parked)"
    arctally-dump --json all.dpi >dump.json
    assert_eq hot "$(jq -r '.files[].objects[].functions[] | select(.ident == 812662003).name' dump.json)"
    assert_eq 'golden 0 finished exit, golden 1 killed unknown' "$(arctally-dump --json all.dpi |
        jq -r '[.files[].inputs[] | "\(.host) \(.rank) \(.label) \(.ending)"] | join(", ")')"
}

# The set holds a merge that was killed between its two .gcda files, in the folder that it names.
resumes_set() {
    unshare --map-root-user --mount mount -t tmpfs none /srv || skip 'no mount namespace'
    # shellcheck disable=SC2016 # The inner shell expands it.
    unshare --map-root-user --mount bash -ec 'mount -t tmpfs none /srv
        cp -r "$0/." /srv
        arctally-merge /srv/spool
        arctally-merge /srv/spool
        arctally-merge /srv/all.dpi
        cp /srv/*.gcda .' "$1" 2>log
    assert_contains log '1 had nothing new; added to 1 .gcda file'
    assert_eq 2 "$(count_matches log 'hold every run already')"
    assert_eq '[120,[[20,20],[100,100]]]' "$(hot_in app-work.gcda)"
    assert_eq '2 2' "$(arctally-dump --json ./*.gcda | jq -r '[.files[].objects[].runs] | join(" ")')"
}

# Its signatures must still be those that the plugin makes of the same source.
compiles_from() { # PROFILE
    arctally gcc -O2 -Werror -fprofile-use="$1" -c "$DATA"/merge/{main,work}.c
    assert_eq 1 "$(arctally-report stale --format=json "$1" . | jq .facts.exact)"
}

for profile in "$DATA"/golden/*/*.dpi; do
    define_test "compiles_from_${profile#"$DATA"/golden/}" compiles_from "$profile"
done

# A run with no spool was killed there, after one that ended.
takes_leftover() {
    cp -r "$1/killed" .
    assert_eq '[107,[[7,7],[100,100]]]' "$(hot_in killed)"
    arctally-merge killed
    assert_absent killed/arctally-*
    assert_eq '[107,[[7,7],[100,100]]]' "$(hot_in killed/app-work.gcda)"
}

tests_of() { # FUNCTION INPUT
    arctally-report tests --format=names --function="$1" "$2" | paste -sd ' '
}

calls_in() { # FUNCTION ARGUMENT...
    arctally-report coverage --format=json "${@:2}" |
        jq --arg name "$1" '.files[].functions[] | select(.symbol == $name).calls'
}

keeps_labels() {
    local input
    for input in "$1"/labels/{spool,all.dpi}; do
        assert_eq 'x y' "$(tests_of alpha "$input")"
        assert_eq 'y z' "$(tests_of beta "$input")"
    done
    assert_eq 8 "$(calls_in alpha --label=y "$1/labels/spool")"
    assert_eq 6 "$(calls_in beta --label=z "$1/labels/spool")"
    assert_eq 1 "$(calls_in alpha "$1/labels/steps.gcda")"
}

# The first release kept its receipts in the spool, and gave its .gcda files no epoch.
test_receipts_of_the_first_release() {
    unshare --map-root-user --mount mount -t tmpfs none /srv || skip 'no mount namespace'
    [[ $(gcc -dumpfullversion) == 12.2.* ]] || skip 'the set is of GCC 12.2'
    # shellcheck disable=SC2016 # The inner shell expands it.
    unshare --map-root-user --mount bash -ec 'mount -t tmpfs none /srv
        cp -r "$0"/golden/1/. "$0"/merge/*.c /srv
        cd /srv
        arctally gcc -O2 -fprofile-generate -ftest-coverage main.c work.c -o app
        ./app 3
        arctally-merge spool
        rm -r .merge spool/.merge
        arctally-merge all.dpi
        cp app-work.gcda "$1/kept.gcda"
        cp -r "$0"/golden/1/spool .
        rm ./*.gcda
        ./app 4000 4000
        ./app 1
        arctally-merge spool
        cp app-work.gcda "$1/deleted.gcda"' "$DATA" "$PWD"
    assert_eq 123 "$(hot_in kept.gcda | jq '.[0]')"
    assert_eq 8121 "$(hot_in deleted.gcda | jq '.[0]')"
}

for set in "$DATA"/golden/*/; do
    define_test "reads_$(basename "$set")" reads_set "$set"
    define_test "resumes_$(basename "$set")" resumes_set "$set"
    [[ ! -d $set/killed ]] || define_test "takes_leftover_$(basename "$set")" takes_leftover "$set"
    [[ ! -d $set/labels ]] || define_test "keeps_labels_$(basename "$set")" keeps_labels "$set"
done
