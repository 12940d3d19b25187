# SPDX-License-Identifier: GPL-3.0-or-later
# Processes of several modules: libraries that come and go, in hosts of either kind.

# shellcheck source=tests/e2e/life.bash
source "$ROOT/tests/e2e/life.bash"

for host in plain instrumented; do
    for mode in direct spool; do
        define_test "${host}_host_$mode" play_modules "$host" "$mode"
    done
done

test_libraries_that_export_nothing_of_ours() {
    echo '{ global: library_*; local: *; };' >exports.map
    play_modules instrumented direct -Wl,--version-script=exports.map,--gc-sections,-z,defs
}

test_library_catches_bus_errors_alone() {
    instrumented -fPIC -shared "$DATA/cases/support/plugin.c" -o plugin.so
    plain "$DATA/cases/dlopen_dlclose.c" -o app
    strace -o calls -e trace=rt_sigaction,sigaltstack,exit_group ./app ./plugin.so
    assert_contains calls exit_group
    assert_lacks calls 'sigaction\(SIG[^B]|sigaltstack'
    assert_matches <(grep sigaction calls | tail -n 1) 'SIGBUS, \{sa_handler=SIG_DFL'
    ARCTALLY_SIGNALS=0 strace -o calls -e trace=rt_sigaction,sigaltstack ./app ./plugin.so
    assert_lacks calls 'sigaction|sigaltstack'
    ARCTALLY_DUMP_SIGNAL=USR1 assert_status 0 ./app ./plugin.so
    assert_matches stderr '^arctally: ARCTALLY_DUMP_SIGNAL is ignored, .* set ARCTALLY_DIR$'
}

test_latest_code_of_cxx() {
    plain -fPIC -shared -fvisibility=hidden "$LIFE/library.c" -o library.so
    compiler=(g++)
    instrumented "$LIFE/late.cc" ./library.so -o app
    assert_ending_in_both 'exit 0' 11111 ./app
    observe_in direct ./app throw >ending
    assert_contains ending 'signal 6'
    assert_calls 10050 hot
}

exports_of() {
    readelf --wide --dyn-syms "$1" | awk '$6 ~ /DEFAULT|PROTECTED/ && $7 != "UND" { print $8 }' |
        sort | xargs
}

test_no_stray_symbol() {
    local archive
    for archive in "$BUILD/lib/arctally/$(gcc -dumpmachine)"/libarctally*.a; do
        [[ $archive == *-sanitizer.a ]] && continue # Its hooks are not weak.
        nm -gP --defined-only "$archive" | awk 'NF > 2 && $2 != "W" { print $1 }' >names
        assert_contains names __arctally_start
        assert_lacks names '^([^_a]|a[^r]|_[^_]|__[^ag])'
    done
    instrumented -fPIC -shared -fvisibility=hidden "$DATA/cases/support/plugin.c" -o plugin.so
    local exported=(__arctally_{flush,label,label_request,requests,reset} arctally_{flush,label,reset})
    assert_eq "${exported[*]}" "$(exports_of plugin.so)" "what a library exports"
    assert_eq libc.so.6 "$(objdump -p plugin.so | awk '/NEEDED/ && !/ld-linux/ { print $2 }')" \
        "what a library needs"
}
