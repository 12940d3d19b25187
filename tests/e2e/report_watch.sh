# SPDX-License-Identifier: GPL-3.0-or-later
# arctally-report watch, on processes that work only when the test says so.
# shellcheck disable=SC2119 # The helpers need no arguments.
# shellcheck disable=SC2016 # jq has variables of its own.

# shellcheck source=tests/e2e/report.bash
source "$ROOT/tests/e2e/report.bash"

wait_for() { # TEXT FILE
    until grep -qsF -- "$1" "$2"; do
        sleep 0.02
    done
}

declare -A orders

start_rank() { # NUMBER
    local pipe
    mkfifo "orders$1"
    into spool "PMI_RANK=$1" ./stepped <"orders$1" >"done$1" &
    exec {pipe}>"orders$1"
    orders[$1]=$pipe
}

give_work() { # RANK LETTER
    printf %s "$2" >&"${orders[$1]}"
}

start_watching() { # OPTION...
    env --default-signal=INT arctally-report watch --interval=0.05 "$@" spool >frames 2>stderr &
    watcher=$!
}

test_rates_and_timeline_follow_the_ranks() {
    arctally gcc -O0 -fprofile-generate "$DATA/report/stepped.c" -o stepped
    start_rank 0
    give_work 0 b
    wait_for 'done' done0
    start_watching --format=json --trace=trace.json
    wait_for '"open_files":1' frames
    give_work 0 a
    wait_for first_phase frames
    assert_lacks frames second_phase
    start_rank 1
    give_work 1 b
    wait_for 'done' done1
    wait_for second_phase frames
    # Two more frames: the second was begun after all the work.
    local lines
    lines=$(wc -l <frames)
    until (($(wc -l <frames) >= lines + 2)); do
        sleep 0.02
    done
    kill -INT $watcher
    wait $watcher
    assert_empty stderr

    # Rates times their intervals give back the counts, but for rounding.
    jq -s '[foreach .[] as $frame ({end: 0}; {start: .end, end: $frame.facts.elapsed};
            (.end - .start) as $seconds | $frame.functions[] | select(.function == "first_phase")
            | .calls_per_second * $seconds)] | add | round' frames >calls
    assert_between 990 1010 "$(<calls)" 'the calls of first_phase'
    assert_eq 0 "$(tail -n 1 frames | jq .facts.executions_per_second)" 'the rate at rest'

    assert_eq 'rank 0: first_phase,rank 1: second_phase' "$(jq -r 'group_by(.pid) | map(
        (.[] | select(.name == "process_name").args.name) + ": " +
        (map(select(.ph == "X")) | max_by(.dur * .args["work per second"]).name)) | join(",")' \
        trace.json)" 'the tracks'
    assert_eq true "$(jq 'map(select(.ph == "C" and .pid == 1)) | (map(.ts) | . == unique) and
        (map(.args["per second"]) | first == 0 and max > 0 and last == 0)' trace.json)" 'the counter'
}

test_it_waits_for_a_job_and_counts_runs_that_have_ended() {
    build_shop
    mkdir spool
    start_watching --format=csv
    wait_for 'waiting for a process' stderr
    into spool ./shop 100000
    wait_for ,sell frames
    kill -TERM $watcher
    wait $watcher
    assert_eq 1 "$(grep -c ^elapsed, frames)" 'headers'
}

test_a_terminal_is_redrawn_within_its_size() {
    build_shop
    into spool ./shop
    script -qec 'stty rows 12 cols 60; arctally-report watch --interval=0.01 --count=2 spool' \
        /dev/null </dev/null >screen
    assert_eq 2 "$(grep -c $'\e\\[H' screen)" 'redrawings'
    arctally-report watch --interval=0.01 --count=2 spool >piped
    assert_eq 2 "$(grep -c '^Block executions/s' piped)" 'frames'
    assert_lacks piped $'\e'
}

test_it_refuses_what_it_cannot_watch() {
    assert_status 1 arctally-report watch nowhere
    assert_contains stderr 'nowhere: cannot watch it'
    build_shop
    into spool ./shop
    assert_status 1 arctally-report watch --count=1 --trace=/dev/full spool
    assert_contains stderr '/dev/full: cannot write it'
    echo rubbish >spool/bad.dyn
    assert_status 1 arctally-report watch --count=1 spool
    assert_status 0 arctally-report watch --count=3 --interval=0.01 --skip-corrupt spool
    assert_eq 1 "$(grep -c bad.dyn stderr)" 'mentions of the bad file'
}
