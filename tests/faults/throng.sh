# SPDX-License-Identifier: GPL-3.0-or-later
# Mappings, disk blocks and system calls grow no faster than the number of threads.

# shellcheck source=tests/faults/faults.bash
source "$ROOT/tests/faults/faults.bash"

build_throng() { # LIBRARIES [SOURCE]
    local number
    arctally gcc "${PROFILING[@]}" -fPIC -Dstatic= -c "${2-$FAULTS/idle.c}" -o idle.o
    arctally gcc "${PROFILING[@]}" -shared idle.o -o library0.so
    for ((number = 1; number < $1; number++)); do cp library0.so "library$number.so"; done
    arctally gcc "${PROFILING[@]}" "$DATA/threads/throng.c" -o throng
}

# Each thread's stack and its guard take two mappings without us.
mappings_in_many_libraries() { # MODE
    [[ $1 == direct ]] || export ARCTALLY_DIR=spool
    build_throng 20
    assert_quiet ./throng 400 20
    assert_between 800 2000 "$(<stdout)" "mappings of 400 threads in 20 libraries"
    deliver .
    assert_calls 8000 idle idle.gcda
}

define_test direct_mappings_in_many_libraries mappings_in_many_libraries direct
define_test spool_mappings_in_many_libraries mappings_in_many_libraries spool

test_system_calls_for_each_thread_do_not_grow() {
    local threads calls=()
    build_throng 1
    for threads in 100 400; do
        strace -fc -o counts ./throng "$threads" 1 >stdout
        calls+=("$(awk '$NF == "total" { print $4 }' counts)")
    done
    assert_between $((3 * calls[0])) $((5 * calls[0])) "${calls[1]}" "calls of four times the threads"
}

test_a_generous_file_size_limit_costs_no_mappings() {
    build_throng 1
    prlimit --fsize=$((1 << 40)) strace -f -e trace=mremap -o trace ./throng 400 1 >stdout
    assert_between 1 100 "$(count_matches trace 'mremap\(')" "shards of 400 that were mapped alone"
}

# Each thread touches a page or two of the library's many counters.
test_disk_follows_the_pages_that_are_used() {
    {
        cat "$FAULTS/idle.c"
        echo 'void large(volatile int *p) {'
        printf 'p[%d] /= p[0];\n' {1..3000}
        echo '}'
    } >large.c
    PROFILING+=(-O0)
    build_throng 1 large.c
    assert_status 137 ./throng 1000 1 kill
    assert_between 200 10000 "$(du -cm --apparent-size ./*.dyn | awk 'END { print $1 }')" "MB of cells"
    assert_between 4 60 "$(du -cm ./*.dyn | awk 'END { print $1 }')" "MB on the disk"
    deliver .
    assert_calls 1000 idle idle.gcda
}
