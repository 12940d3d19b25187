# SPDX-License-Identifier: GPL-3.0-or-later
# The harness itself: a check that cannot fail would hide every other fault.

# Runs the body as a test of its own and expects it to fail with the message.
rejects() { # MESSAGE BODY
    echo "test_it() { $2; }" >inner.sh
    echo one >one
    echo two >two
    mkdir inner
    ! env -C inner "$ROOT/tests/harness/one" ../inner.sh test_it 2>stderr || fail "it passed"
    assert_contains stderr "$1"
}

define_test rejects_failed_command rejects 'status 1 from: false' 'false; true'
define_test rejects_failed_pipeline rejects 'status 1' 'false | cat; true'
define_test rejects_eq rejects "expected '1', got '2'" 'assert_eq 1 2'
define_test rejects_between rejects 'expected 1 to 2' 'assert_between 1 2 3'
define_test rejects_status rejects 'expected status 0, got 1' 'assert_status 0 false'
define_test rejects_contains rejects "lacks 'two'" 'assert_contains ../one two'
define_test rejects_lacks rejects 'should have no match' 'assert_lacks ../one on.'
define_test rejects_bad_pattern rejects 'cannot search' 'assert_lacks ../one "(a"'
define_test rejects_full_pipe rejects 'should be empty' 'assert_empty <(echo)'
define_test rejects_no_profile rejects 'no .gcda file' 'profile_text .'
define_test rejects_same rejects '+two' 'assert_same ../one ../two'
# shellcheck disable=SC2016 # The inner test expands them.
{
    define_test rejects_failed_values rejects 'status 1' 'assert_eq "$(false)" "$(false)"; true'
    define_test rejects_failed_program rejects 'status 2' 'assert_eq "" "$(ls missing)"'
    define_test rejects_failed_local rejects 'status 1' 'local value=$(false); true'
}
define_test rejects_failed_source rejects 'status 1' 'assert_lacks <(false) word'
define_test rejects_in_background rejects "expected '1'" 'assert_eq 1 2 & wait'

test_reader_may_stop_early() {
    assert_contains <(yes) y
}

test_reads_stock_profiles() {
    gcc --coverage -fprofile-values "$DATA/cases/wide.c" -o wide
    ./wide grow
    ./wide
    assert_calls 2000 hot
    assert_eq 2 "$(runs_of wide.gcda)"
    gcda_text wide.gcda >text
    assert_contains text 'OBJECT_SUMMARY runs=2, sum_max=2000'
    assert_matches text '^  arcs 2000$'
    assert_matches text '^  indirect_call total=32( [0-9]+:(1|17)){16}$'
}

# These two faults should change no outcome, so the tests that use them cannot show that they work.
test_poor_system_shortens_transfers() {
    assert_status 3 poor_system short=2 sh -c 'python3 -c "import os
file = os.open(\"file\", os.O_RDWR | os.O_CREAT)
print(os.pwrite(file, b\"abc\", 0), os.pwritev(file, [b\"\", b\"def\"], 2), os.pread(file, 9, 1))"
        exit 3'
    assert_eq "2 2 b'bd'" "$(<stdout)"
    assert_eq abde "$(<file)"
}

test_poor_system_claims_nfs() {
    assert_eq nfs "$(poor_system nfs stat --file-system --format=%T .)"
    assert_status 1 poor_system nfs stat --file-system missing
}

test_check_layers() {
    local folder
    for folder in lib doctor dump launcher merge mpi plugin report runtime; do
        cp -r "$ROOT/$folder" .
    done
    "$ROOT/scripts/check-layers" .
    echo '#include "cli/diag.h"' >>lib/format/dyn.c
    echo '#include "doctor/probe.h"' >>dump/main.c
    echo '#include "runtime/anything.h"' >>doctor/main.c
    echo '#include "cli/walk.h"' >>lib/cli/operands.c
    mkdir lib/new
    echo >lib/new/file.c
    assert_status 123 "$ROOT/scripts/check-layers" .
    assert_contains stdout 'lib/format/ must not include lib/cli/diag.h'
    assert_contains stdout 'dump/ must not include doctor/probe.h'
    assert_contains stdout 'doctor/ must not include runtime/anything.h'
    assert_contains stdout 'and lib/cli/operands.c includes its header'
    assert_contains stdout 'lib/new/file.c:1: error: its folder has no place'
}
