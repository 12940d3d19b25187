# SPDX-License-Identifier: GPL-3.0-or-later
# Redis under load on loopback: plain, and as two always-on builds. The second is made from a profile
# that is taken from the first while it serves.
source "$ROOT/tests/harness/sources.bash"

readonly PORT=${PORT:-26379} TURNS=${TURNS:-15} REQUESTS=200000
readonly BUILDS=(plain first second)
declare -A TITLE=([plain]='-O2' [first]='Always on, from a training run'
    [second]='Always on, from that one in service')

# The libraries that Redis bundles are built once, with no counters.
build_server() { # NAME COMMAND...
    rm -f redis/src/*.o redis/src/*.gcda
    make -C redis/src -j"$(nproc)" MALLOC=libc USE_SYSTEMD=no DEBUG= REDIS_CC="${*:2} \$(FINAL_CFLAGS)" \
        REDIS_LD="${*:2} \$(FINAL_LDFLAGS)" redis-server >"$1.log" 2>&1 || die "see $PWD/$1.log"
    mv redis/src/redis-server "$1"
}

ask() {
    redis-cli -h 127.0.0.1 -p "$PORT" "$@"
}

# No request is sent until this very process has the port.
start_server() { # NAME
    : >server.log
    ARCTALLY_DIR=$1.spool "./$1" --bind 127.0.0.1 --port "$PORT" --save '' >>server.log &
    server=$!
    until grep -q 'Ready to accept' server.log; do
        kill -0 $server || die "Redis did not start; PORT=N chooses another port: $(<server.log)"
        sleep 0.1
    done
}

stop_server() {
    kill "$server"
    wait "$server"
}

# Prints the requests a second and the 99th percentile of latency in ms, as means over the commands.
put_under_load() {
    redis-benchmark -h 127.0.0.1 -p "$PORT" -n $REQUESTS -r 10000 -c 16 -P 16 --csv \
        -t set,get,incr,lpush,rpop,sadd,hset,zadd | tr -d '"' |
        awk -F , 'NR > 1 { time += 1 / $2; tail += $7 } END { print (NR - 1) / time, tail / (NR - 1) }'
}

take_profile() { # NAME
    local load
    start_server "$1"
    put_under_load >/dev/null
    put_under_load >/dev/null &
    load=$!
    arctally-merge --quiet --portable -o "$1.dpi" "$1.spool"
    wait $load
    stop_server
}

# Adds a line to NAME.turns: requests a second, latency, and the server's user seconds.
take_turn() { # NAME
    start_server "$1"
    echo "$(put_under_load) $(ask info cpu | tr -d '\r' | sed -n 's/^used_cpu_user://p')" >>"$1.turns"
    stop_server
}

record_turns() { # NAME FIELD COLUMN UNIT SCALE
    local median spread
    read -r median spread < <(cut -d ' ' -f "$2" "$1.turns" | median_and_spread)
    record server "${TITLE[$1]}" "$3" "$(calculate "$median * $5")" "$4" "$spread"
}

measure() {
    local server name turn counting=(arctally --fast gcc -fprofile-generate)
    trap 'jobs -p | xargs -r kill' EXIT
    cp -r "$(debian_sources redis)" redis
    build_server plain gcc
    build_server training "${counting[@]}"
    take_profile training
    build_server first "${counting[@]}" -fprofile-use="$PWD/training.dpi"
    take_profile first
    build_server second "${counting[@]}" -fprofile-use="$PWD/first.dpi"
    for ((turn = 0; turn < TURNS; turn++)); do
        for name in "${BUILDS[@]}"; do
            take_turn "$name"
        done
    done
    for name in "${BUILDS[@]}"; do
        record_turns "$name" 1 'requests a second' k 0.001
        record_turns "$name" 2 'latency, 99th percentile' ms 1
        record_turns "$name" 3 "server's user time" ms 1000
    done
}
