# SPDX-License-Identifier: GPL-3.0-or-later
# Each row of the table in docs/platforms.md, but for the sanitizers, which are in beside.sh.

# shellcheck source=tests/e2e/life.bash
source "$ROOT/tests/e2e/life.bash"

time_limit 600

# on PLATFORM COMMAND...
on() {
    case $1 in
    static) compiler=(gcc -static) ;;
    static_pie) compiler=(gcc -static-pie) ;;
    no_pie) compiler=(gcc -fno-pie -no-pie) ;;
    lto) compiler=(gcc -flto) ;;
    static_lto) compiler=(gcc -flto -static) ;;
    tls) launcher=(arctally --addressing=tls) ;;
    musl)
        compiler=(musl-gcc)
        left_out='dlclose|.*_after_dlclose|reload|dlopen_by_a_destructor' # musl cannot do these.
        ;;
    musl_static) compiler=(musl-gcc -static) ;;
    aarch64 | aarch64_static)
        compiler=(aarch64-linux-gnu-gcc)
        [[ $1 == aarch64 ]] || compiler+=(-static)
        runner=(qemu-aarch64 -L /usr/aarch64-linux-gnu)
        ;;
    core2duo) runner=(qemu-x86_64 -cpu 'core2duo,check=off') ;;
    bfd | gold | lld | mold)
        compiler=(gcc "-fuse-ld=$1" -ffunction-sections -fdata-sections '-Wl,--gc-sections')
        ;;
    *) fail "no platform is called $1" ;;
    esac
    # qemu-user 7 now and then hangs a child that was forked beside a busy thread, without us too.
    [[ ${runner[0]-} != qemu-* ]] || left_out=fork_during_flush
    "${@:2}"
}

count_threads() { # SOURCE [FLAG...]
    instrumented "${@:2}" "$DATA/$1" -o app
    assert_ending_in_both 'exit 0' 8000000 ./app
}

threads_of_c() {
    count_threads cases/threads.c
    count_threads threads/c11.c
    # A cancellation crashes under qemu-x86_64, instrumented or not.
    [[ ${runner[0]-} == qemu-x86_64 ]] || count_threads threads/endings.c
}

threads_in_library() {
    local host
    instrumented -fPIC -shared "$DATA/threads/library.c" -o library.so
    for host in plain instrumented; do
        "$host" "$DATA/threads/host.c" -o app
        assert_ending_in_both 'exit 0' 8000000 ./app ./library.so
    done
}

# Edges and values, with indirect calls into a library and out of it.
same_as_libgcov() { # SOURCE [FLAG...]
    local build
    for build in libgcov ours; do
        mkdir "$build"
        (
            [[ $build == ours ]] || launcher=()
            cd "$build" || exit
            instrumented "${@:2}" "$DATA/$1" -o app
            "${runner[@]}" ./app
            profile_text .
        ) >"$build.txt"
    done
    assert_same libgcov.txt ours.txt
    rm -r libgcov ours
}

counters_of_c() {
    same_as_libgcov flow/values.c
    same_as_libgcov flow/goto.c
}

test_precompiled_header() {
    local build
    for build in libgcov ours; do
        mkdir "$build"
        cp "$DATA"/flow/inline* "$build"
        (
            [[ $build == ours ]] || launcher=()
            compiler=(g++ -Winvalid-pch -Werror)
            cd "$build" || exit
            instrumented -x c++-header inline.h
            echo '#error "the precompiled header was not used"' >inline.h
            instrumented inline_{main,other}.cc -o app
            ./app
            profile_text .
        ) >"$build.txt"
    done
    assert_same libgcov.txt ours.txt
}

# A compiler for another processor: all that the build and the launcher ask of it is its target.
test_other_processors_are_refused() {
    cat >riscv-gcc <<-'END'
		#!/bin/sh
		[ "$1" != -dumpmachine ] || exec echo riscv64-linux-gnu
		exec gcc "$@"
	END
    chmod +x riscv-gcc
    assert_status 2 make -C "$ROOT" "BUILD=$PWD/build" "TARGET_GCC=$PWD/riscv-gcc"
    assert_matches stderr "riscv64-linux-gnu.*x86_64 and aarch64"
    assert_absent build
}

# A quick run plays only the named programs, in the named mode.
define_platform() { # PLATFORM QUICK-MODE PROGRAM...
    local programs=("${@:3}") modes=("$2") program host mode
    if is_full_run; then
        programs=(exits crashes children view requests modules)
        modes=(direct spool)
    fi
    define_test "$1_threads" on "$1" threads_of_c
    define_test "$1_counters" on "$1" counters_of_c
    for program in "${programs[@]}"; do
        if [[ $program != modules ]]; then
            define_test "$1_$program" on "$1" play_all "$program" "${modes[@]}"
        elif [[ $1 != *static* ]]; then
            define_test "$1_library_threads" on "$1" threads_in_library
            for mode in "${modes[@]}"; do
                for host in plain instrumented; do
                    define_test "$1_${host}_host_$mode" on "$1" play_modules "$host" "$mode"
                done
            done
        fi
    done
}

define_platform static direct exits children view
define_platform static_pie spool crashes
define_platform no_pie spool
define_platform lto direct
define_platform static_lto direct exits
define_platform tls direct
define_platform musl direct children crashes modules
define_platform musl_static spool exits
define_platform aarch64 direct exits crashes children
define_platform aarch64_static spool
define_platform core2duo direct
define_platform bfd direct
define_platform gold direct
define_platform lld spool
define_platform mold direct modules
