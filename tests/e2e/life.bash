# SPDX-License-Identifier: GPL-3.0-or-later
# Plays the scenarios of testsuite-data/life/, plain and instrumented, and compares the two.

LIFE=$DATA/life

# A platform's tests change these.
compiler=(gcc)  # With the flags that every build needs.
launcher=(arctally)
runner=()       # What starts a program.
left_out=none   # A pattern of scenarios that the platform itself cannot play.
compile_each=   # If set, every scenario's profile must compile, and not only the last.

plain() {
    "${compiler[@]}" -O2 -pthread -D_GNU_SOURCE "$@"
}

instrumented() {
    "${launcher[@]}" "${compiler[@]}" -O2 -pthread -D_GNU_SOURCE -fprofile-generate \
        -ftest-coverage "$@"
}

observe() {
    [[ -x observe ]] || gcc "$LIFE/observe.c" -o observe
    ./observe "${runner[@]}" "$@" 2>&1 </dev/null
}

forget_counts() {
    rm -rf ./*.gcda spool
}

# observe_in MODE COMMAND...: observes a run, and leaves its counts alone in the .gcda files.
observe_in() {
    forget_counts
    if [[ $1 == spool ]]; then
        ARCTALLY_DIR=$PWD/spool observe "${@:2}"
        arctally-merge spool >merge.log 2>&1 || fail "the merge failed: $(<merge.log)"
    else
        observe "${@:2}"
    fi
}

# assert_profile_compiles SOURCE [FLAG...]: app.gcda must pass with no correction and no warning.
assert_profile_compiles() {
    plain -fprofile-use -Werror -Wmissing-profile -S "$@" -o app.s
}

# play_one MODE NAME CALLS: the two builds in this folder must look the same from outside.
play_one() {
    observe_in "$1" ./app "$2" >"$2.$1"
    assert_same "$2.plain" "$2.$1"
    assert_eq "$3" "$(calls_of hot app.gcda)" "calls of hot in scenario $2, $1 mode"
    "${GCOV:-gcov}" --stdout --branch-counts --branch-probabilities app.gcda >"$2.gcov"
    assert_lacks "$2.gcov" '^ *(-[0-9]+|[0-9]{11,})\*?:|(taken|returned|called) (-|[0-9]{11,})'
}

# play_all PROGRAM [MODE...]: every scenario, by default in both modes.
play_all() {
    local source=$LIFE/$1.c modes=("${@:2}") name calls mode played=0
    ((${#modes[@]})) || modes=(direct spool)
    plain "$source" -o plain
    instrumented -c "$source" -o app.o
    instrumented app.o -o app
    while read -r name calls; do
        [[ $name =~ ^($left_out)$ ]] && continue
        observe ./plain "$name" >"$name.plain"
        for mode in "${modes[@]}"; do
            play_one "$mode" "$name" "$calls"
            [[ ! $compile_each ]] || assert_profile_compiles "$source"
        done
        played=$((played + 1))
    done < <("${runner[@]}" ./plain)
    ((played > 0)) || fail "$source has no scenario"
    assert_profile_compiles "$source"
}

# play_modules HOST MODE [FLAG...]: the scenarios of modules.c, with a plain or instrumented host.
# The flags are for the libraries.
play_modules() {
    local host=$1 mode=$2 name calls played=0
    mkdir expected
    plain -fPIC -shared "$LIFE/library.c" -o expected/one.so
    cp expected/{one,two}.so
    plain "$LIFE/modules.c" -o expected/app
    for name in one two; do
        instrumented -fPIC -fvisibility=hidden -c "$LIFE/library.c" -o "$name.o"
        instrumented -shared "${@:3}" "$name.o" -o "$name.so"
    done
    "$host" "$LIFE/modules.c" -o app
    while read -r name calls; do
        [[ $name =~ ^($left_out)$ || $host:$name == plain:hosted_* ]] && continue
        (cd expected && observe ./app "$name") >"$name.plain"
        observe_in "$mode" ./app "$name" >"$name.$mode"
        assert_same "$name.plain" "$name.$mode"
        assert_eq "$calls" "$(calls_of hot one.gcda two.gcda)" "calls of hot in scenario $name"
        played=$((played + 1))
    done < <("${runner[@]}" expected/app)
    ((played > 0)) || fail "modules.c has no scenario"
}

# assert_ending MODE ENDING CALLS COMMAND...: it must print nothing, and end as observe says.
assert_ending() {
    observe_in "$1" "${@:4}" >ending
    assert_eq "$2" "$(<ending)" "how '${*:4}' ended in $1 mode"
    assert_eq "$3" "$(calls_of hot)" "calls of hot by '${*:4}' in $1 mode"
}

assert_ending_in_both() { # ENDING CALLS COMMAND...
    assert_ending direct "$@"
    assert_ending spool "$@"
}
