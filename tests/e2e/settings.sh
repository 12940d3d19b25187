# SPDX-License-Identifier: GPL-3.0-or-later
# The environment variables, the log, and arctally.h.

# shellcheck source=tests/e2e/life.bash
source "$ROOT/tests/e2e/life.bash"

build_case() {
    instrumented "$DATA/cases/$1.c" -o app
}

test_dump_signal() {
    instrumented "$LIFE/dump_signal.c" -o app
    local wish spelling
    for wish in default:0 ignore:0 handle:2; do
        ARCTALLY_DUMP_SIGNAL=USR1 assert_ending direct \
            "errno kept 1, handled ${wish#*:}, view right 1"$'\nsignal 9' 1000 ./app 10 "${wish%:*}"
    done
    for spelling in SIGUSR2:12 usr2:12 12:12 WINCH:28 RTMIN:34 SIGRTMIN+3:37 RTMAX-1:63 40:40; do
        ARCTALLY_SIGNALS=0 ARCTALLY_DUMP_SIGNAL=${spelling%:*} assert_ending direct \
            $'errno kept 1, handled 0, view right 1\nsignal 9' 1000 ./app "${spelling#*:}" default
    done
}

# Each signal cuts the threads off at another instruction. The run is then killed, so the last
# snapshot is what the compiler gets.
# As under nohup. The shell that the program starts must survive the signal, and the program flush.
ignored_dump_signal() { # COMPILER...
    local way
    compiler=("$@")
    instrumented "$LIFE/spawns.c" -o app
    trap '' HUP
    export ARCTALLY_DUMP_SIGNAL=HUP
    assert_eq alive "$(./app exec)" 'what the shell says after an exec'
    for way in failed_exec vfork posix_spawn posix_spawnp system popen; do
        forget_counts
        assert_status 137 ./app $way
        assert_eq alive "$(<stdout)" "what the shell says after $way"
        assert_calls 1000 hot
    done
}

define_test ignored_dump_signal ignored_dump_signal gcc
define_test ignored_dump_signal_static ignored_dump_signal gcc -static

test_dump_signal_snapshots_compile() {
    instrumented -c "$LIFE/busy.c" -o app.o
    instrumented app.o -o app
    for _ in {1..5}; do
        ARCTALLY_DUMP_SIGNAL=USR1 observe_in direct ./app >ending
        assert_eq 'signal 9' "$(<ending)" "how it ended"
        assert_between 1 1000000000000 "$(calls_of step)" "calls of step"
        assert_profile_compiles "$LIFE/busy.c"
    done
}

test_no_signal_handlers() {
    local ending
    build_case sigterm
    ARCTALLY_SIGNALS=0 assert_status 143 strace -o calls -e trace=rt_sigaction,sigaltstack ./app
    assert_eq 1 "$(grep -c 'sigaction\|sigaltstack' calls)" "calls, with the program's own"
    assert_eq 0 "$(runs_of app-sigterm.gcda)" "runs, before the leftover is taken"
    arctally-merge -q .
    assert_eq 1 "$(runs_of app-sigterm.gcda)" runs
    instrumented "$LIFE/crashes.c" -o app
    for ending in abort assert; do
        ARCTALLY_SIGNALS=0 assert_ending direct 'signal 6' 1000 ./app "$ending"
    done
}

test_bad_values_are_named_and_lose_nothing() {
    local setting
    build_case raw_exit
    for setting in ARCTALLY_LOG=loud ARCTALLY_SIGNALS=off ARCTALLY_LOCK_TIMEOUT={-1,1e3,1.,5s,4294967297} \
        ARCTALLY_DUMP_SIGNAL={KILL,SEGV,9,0,32,65,USR,USR12,RTMIN+31,RTMAX-,4294967306}; do
        forget_counts
        assert_status 0 env "$setting" ./app
        assert_contains stderr "arctally: $setting is ignored; "
        assert_eq 1 "$(wc -l <stderr)" "lines for $setting"
        assert_calls 1000 hot
    done
    ARCTALLY_LOG=$'two\nlines\e' assert_status 0 ./app
    assert_contains stderr 'ARCTALLY_LOG=two\x0alines\x1b is ignored'
    ARCTALLY_LOG=$(printf '%09999d' 0) assert_status 0 ./app
    assert_matches stderr '0\.\.\.0+ is ignored; use quiet, errors or verbose$'
}

test_empty_values_count_as_unset() {
    build_case raw_exit
    assert_ending direct 'exit 0' 1000 env PROF_DIR= \
        ARCTALLY_{DIR,LOG,LABEL,SIGNALS,DUMP_SIGNAL,LOCK_TIMEOUT}= ./app
}

test_which_spool_wins() {
    launcher=(arctally "--dir=$PWD/compiled")
    build_case raw_exit
    ARCTALLY_DIR=ours PROF_DIR=intel ./app
    assert_eq ours "$(find . -name '*.dyn' | cut -d / -f 2 | sort | xargs)" spools
    PROF_DIR=intel ./app
    assert_eq 'intel ours' "$(find . -name '*.dyn' | cut -d / -f 2 | sort | xargs)" spools
    ./app
    assert_eq 'compiled intel ours' "$(find . -name '*.dyn' | cut -d / -f 2 | sort | xargs)" spools
}

test_log() {
    build_case return_main
    ARCTALLY_LOG=verbose assert_status 0 ./app
    assert_matches stderr '^arctally: '
    assert_empty stdout

    touch file
    export GCOV_PREFIX=$PWD/file/below
    assert_status 0 ./app
    assert_matches stderr '^arctally: .*file/below.*Not a directory'
    ARCTALLY_LOG=quiet assert_status 0 ./app
    assert_empty stderr
    for _ in 1 2; do
        GCOV_ERROR_FILE=errors assert_status 0 ./app
        assert_empty stderr
    done
    assert_eq 2 "$(grep -c 'Not a directory' errors)" "lines in GCOV_ERROR_FILE"
}

test_message_to_a_closed_pipe_does_not_kill() {
    build_case return_main
    mkfifo pipe
    # shellcheck disable=SC2094 # The reader only lets the writer open it.
    exec 3<>pipe 4>pipe 3<&-
    ARCTALLY_LOG=loud ./app 2>&4
    assert_calls 1000 hot
}

test_exit_at_error() {
    local name
    touch file
    for name in return_main raw_exit; do
        build_case "$name"
        GCOV_EXIT_AT_ERROR=1 assert_status 0 ./app
        GCOV_EXIT_AT_ERROR=1 GCOV_PREFIX=$PWD/file assert_status 1 ./app
    done
}

test_set_id_program_ignores_the_environment() {
    build_case return_main
    local group
    group=$({ id -G | tr ' ' '\n' && if ((EUID == 0)); then echo 65534; fi; } |
        grep -vxm 1 "$(id -g)") || skip "this user has one group"
    cp "$(command -v id)" .
    chgrp "$group" app id
    chmod g+s app id
    [[ $(./id -g) == "$group" ]] || skip "this file system ignores set-gid"
    assert_ending direct 'exit 0' 1000 env {ARCTALLY_DIR,PROF_DIR,GCOV_PREFIX,GCOV_ERROR_FILE}=trap \
        ARCTALLY_LOG=verbose ./app
    assert_absent trap
}

test_header_suits_every_dialect() {
    printf '#include <arctally.h>\nint main(void) { arctally_reset(); arctally_flush(); return 0; }\n' \
        >app.c
    local strict=(-I"$BUILD/include" -Wall -Wextra -Wpedantic -Werror) dialect
    for dialect in c:c89 c:c2x c++:c++98 c++:c++20; do
        gcc -x "${dialect%:*}" "-std=${dialect#*:}" "${strict[@]}" app.c -o plain
        ./plain
    done
    instrumented "${strict[@]}" app.c -o app
    ./app
    assert_eq 'no such function' "$(calls_of arctally_flush)" "the header's functions in gcov"
    assert_profile_compiles app.c "${strict[@]}"
}
