# SPDX-License-Identifier: GPL-3.0-or-later
# The ways in which a workload is built. Objects are kept under build/bench/programs/, and made
# again when the compiler, the flags, the workload or the plugin has changed.

PROGRAMS=$BUILD/bench/programs
CLANG=${CLANG:-clang-19}

declare -A LABEL BASELINE COMMAND

variant() { # NAME BASELINE LABEL COMMAND...
    BASELINE[$1]=$2 LABEL[$1]=$3 COMMAND[$1]=${*:4}
}

ATOMIC=-fprofile-update=atomic
variant plain        plain  'uninstrumented'         gcc -O2
variant gcov-edges   plain  'Edges: libgcov'         gcc -O2 -fprofile-arcs
variant edges        plain  'Edges: arctally'        arctally gcc -O2 -fprofile-arcs
variant gcov-pgo     plain  'PGO: libgcov'           gcc -O2 -fprofile-generate
variant gcov-atomic  plain  'PGO: libgcov, atomic'   gcc -O2 -fprofile-generate $ATOMIC
variant pgo          plain  'PGO: arctally'          arctally gcc -O2 -fprofile-generate
variant fast-pgo     plain  'PGO: arctally --fast'   arctally --fast gcc -O2 -fprofile-generate
variant clang        clang  'uninstrumented clang'   "$CLANG" -O2
variant clang-pgo    clang  'PGO: clang'             "$CLANG" -O2 -fprofile-generate
variant clang-atomic clang  'PGO: clang, atomic'     "$CLANG" -O2 -fprofile-generate $ATOMIC
variant shared       shared 'uninstrumented library' gcc -O2 -fPIC
variant gcov-edges-shared shared 'Edges: libgcov'    gcc -O2 -fPIC -fprofile-arcs
variant edges-shared shared 'Edges: arctally'        arctally gcc -O2 -fPIC -fprofile-arcs
variant gcov-shared  shared 'PGO: libgcov'           gcc -O2 -fPIC -fprofile-generate
variant pgo-shared   shared 'PGO: arctally'          arctally gcc -O2 -fPIC -fprofile-generate
variant debug        debug  'uninstrumented -O0'     gcc -O0
variant gcov-debug   debug  'Coverage: libgcov'      gcc -O0 --coverage
variant edges-debug  debug  'Coverage: arctally'     arctally gcc -O0 --coverage
variant gcov-use     plain  "libgcov's profile"      gcc -O2 -fprofile-use
variant pgo-use      plain  'arctally'               gcc -O2 -fprofile-use
variant fast-use     plain  'arctally --fast'        gcc -O2 -fprofile-use
USE=-fprofile-use=app.dpi
variant always-on-1  plain  'Always on, first build'  arctally --fast gcc -O2 $USE -fprofile-generate
variant always-on-2  plain  'Always on, second build' arctally --fast gcc -O2 $USE -fprofile-generate
variant always-on-3  plain  'Always on, third build'  arctally --fast gcc -O2 $USE -fprofile-generate
variant first-use    plain  'No counters, from a training run'  arctally gcc -O2 $USE
variant last-use     plain  'No counters, from the third build' arctally gcc -O2 $USE

declare -A TRAINED_BY=([gcov-use]=gcov-pgo [pgo-use]=pgo [fast-use]=fast-pgo [first-use]=fast-pgo
    [always-on-1]=fast-pgo [always-on-2]=always-on-1 [always-on-3]=always-on-2 [last-use]=always-on-3)

# describe_tools VARIANT: all that decides its objects, apart from the sources.
describe_tools() {
    local compiler=gcc
    [[ ${COMMAND[$1]} != "$CLANG "* ]] || compiler=$CLANG
    echo "${COMMAND[$1]}"
    "$compiler" --version
    if [[ ${COMMAND[$1]} == arctally* ]]; then
        sha1sum <"$(arctally --print-plugin gcc)"
    fi
}

# Leaves the current folder with the profile of exactly one run of another build.
train() { # WORKLOAD VARIANT
    GCOV_PREFIX=. GCOV_PREFIX_STRIP=999 "$PROGRAMS/${TRAINED_BY[$2]}/$1/program" >output
    [[ ${COMMAND[$2]} != *"$USE"* ]] || arctally-merge --quiet --portable -o app.dpi .
}

link_variant() { # WORKLOAD VARIANT
    # shellcheck disable=SC2086 # A command is a list of words.
    if [[ $2 == *shared ]]; then
        link_workload "$1" ${COMMAND[$2]} -shared
        mv program libprogram.so
        gcc "$PWD/libprogram.so" -o program
    else
        link_workload "$1" ${COMMAND[$2]}
    fi
}

# build_variant WORKLOAD VARIANT: also leaves the compiler's user and system time in `compile-time`.
build_variant() (
    local sources inputs trainer=${TRAINED_BY[$2]-} TIMEFORMAT='%U + %S'
    mkdir -p "$PROGRAMS/$2/$1"
    cd "$PROGRAMS/$2/$1" || exit
    # Once in a run, since another build may be training on this program.
    [[ ! -e inputs || ! linked -nt $RESULTS/machine.md ]] || return 0
    describe_workload "$1"
    inputs=$(
        describe_tools "$2"
        cat "${sources[@]}" "$DATA/workloads/driver.h" ${trainer:+"../../$trainer/$1/program"} |
            sha1sum
    )
    if [[ ! -e inputs || $inputs != "$(<inputs)" ]]; then
        rm -f ./*
        [[ ! $trainer ]] || train "$1" "$2"
        # shellcheck disable=SC2086 # A command is a list of words.
        { time compile_workload "$1" ${COMMAND[$2]} 2>&3; } 3>&2 2>compile-time
        echo "$inputs" >inputs
    fi
    link_variant "$1" "$2"
    # What was counted of the same program still holds.
    sha1sum ./*program* >linked.new
    cmp -s linked linked.new || rm -f instructions
    mv linked.new linked
)

with_baselines() { # VARIANT...
    local name
    for name in "$@"; do
        printf '%s\n' "${BASELINE[$name]}" "$name"
    done | awk '!seen[$0]++'
}

# Builds every workload in these ways, and in those that train them or that they are compared with.
build_variants() { # VARIANT...
    local name trainers=()
    for name in "$@"; do
        trainers+=(${TRAINED_BY[$name]:+"${TRAINED_BY[$name]}"})
    done
    ((${#trainers[@]} == 0)) || build_variants "${trainers[@]}"
    for_each_pair build_variant "${WORKLOADS[*]}" "$(with_baselines "$@")"
}

# A workload prints a digest of its work, so a build that went wrong does not pass for a fast one.
check_output() { # WORKLOAD VARIANT
    cmp -s "$PROGRAMS/${BASELINE[$2]}/$1/output" "$PROGRAMS/$2/$1/output" ||
        die "$1 gives another result when built with: ${COMMAND[$2]}"
}

count_variant() ( # WORKLOAD VARIANT
    cd "$PROGRAMS/$2/$1" || exit
    [[ ! -s instructions ]] || return 0
    rm -f ./*.gcda ./*.profraw
    count_instructions ./program >instructions
)

# record_instructions TABLE VARIANT...: a row for each, relative to its uninstrumented build.
record_instructions() {
    local table=$1 name workload count plain
    shift
    build_variants "$@"
    for_each_pair count_variant "${WORKLOADS[*]}" "$(with_baselines "$@")"
    for name in "$@"; do
        for workload in "${WORKLOADS[@]}"; do
            check_output "$workload" "$name"
            count=$(<"$PROGRAMS/$name/$workload/instructions")
            plain=$(<"$PROGRAMS/${BASELINE[$name]}/$workload/instructions")
            record "$table" "${LABEL[$name]}" "$workload" "$(calculate "$count / $plain")" extra
        done
        record_mean "$table" "${LABEL[$name]}"
    done
}

# record_times TABLE THREADS ROUNDS VARIANT...: the same for wall time.
record_times() {
    local table=$1 threads=$2 rounds=$3 name workload commands ratio spread
    shift 3
    build_variants "$@"
    for workload in "${WORKLOADS[@]}"; do
        commands=()
        for name in $(with_baselines "$@"); do
            commands+=("$name" "'$PROGRAMS/$name/$workload/program' $threads")
        done
        time_commands "$rounds" 1 "${commands[@]}"
        for name in "$@"; do
            read -r ratio spread < <(slowdown_of "$name" "${BASELINE[$name]}")
            record "$table" "${LABEL[$name]}" "$workload" "$ratio" x "$spread"
        done
    done
    for name in "$@"; do
        record_mean "$table" "${LABEL[$name]}"
    done
}
