# SPDX-License-Identifier: GPL-3.0-or-later
# What the tests of committed profiles share. Their program is testsuite-data/stale/sorter.c.

SORTER=("$DATA"/stale/{sorter,marks}.c)

# code_of FILE: its instructions, without the file's name.
code_of() {
    objdump --disassemble "$1" | tail -n +3
}

# train_sorter FOLDER [FLAG...]: builds and runs it there, and makes FOLDER.dpi.
train_sorter() {
    mkdir -p "$1"
    (cd "$1" && arctally gcc -O2 -fprofile-generate "${@:2}" "${SORTER[@]}" -o sorter && ./sorter)
    arctally-merge --quiet --portable -o "$1.dpi" "$1"
}

# build_sorter FLAG...: builds it from app.dpi, in the folder `release`, and runs it. The build must
# be quiet, and GCC must find nothing to correct. GCC's account of the profile goes to `dump`.
build_sorter() {
    rm -rf release
    mkdir release
    (cd release && arctally gcc -O2 -Wall -Wextra -Werror -fprofile-use=../app.dpi "$@" \
        -fdump-ipa-profile-details-blocks -c "${SORTER[@]}" 2>../messages) || fail "$(<messages)"
    assert_empty messages
    cat release/*.profile >dump
    assert_lacks dump '[Cc]orrecting|corrupted|[Ii]nconsistent'
    gcc "$@" release/*.o -o release/sorter
    release/sorter
}

# counts_of CALLEE...: for each, the sum of the measured counts of the blocks that call it in
# `dump`. It is "guessed" if GCC has only its own estimate.
counts_of() {
    local callee
    for callee in "$@"; do
        awk -v callee="$callee" '
            /^\{$/ { name = previous; delete sums[name]; delete guessed[name] } # The last listing counts.
            { previous = $0 }
            $2 $3 == "basicblock" { count = $9; is_measured = $10 ~ /precise|adjusted/ }
            $1 == callee { sums[name] += count; guessed[name] += !is_measured }
            END {
                for (name in sums) { calls++; sum += sums[name]; guesses += guessed[name] }
                print !calls ? "no call" : guesses ? "guessed" : sum
            }' dump
    done | xargs
}

# stale_fact KEY: that fact of `arctally-report stale`, for the folder `release`.
stale_fact() {
    arctally-report stale --format=json app.dpi release | jq -r ".facts.$1"
}
