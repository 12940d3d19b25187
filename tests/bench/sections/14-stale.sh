# SPDX-License-Identifier: GPL-3.0-or-later
# How much of a fresh profile's gain is kept by the profile of the release before.
source "$ROOT/tests/bench/releases.bash"

TOOLS=(gcc arctally clang)

# Leaves NAME.instructions beside each program, and the programs' arguments in `arguments`.
build_and_count() ( # PAIR TOOL
    local arguments name
    mkdir -p "$1/$2"
    cd "$1/$2" || exit
    "build_pair_with_$2" "$1"
    echo "${arguments[*]@Q}" >../arguments
    for name in plain fresh stale; do
        [[ -e $name ]] || continue
        count_instructions "./$name" "${arguments[@]}" >"$name.instructions"
        mv output "$name.output"
    done
)

# arctally is compared with stock GCC's builds.
baseline_of() { # TOOL
    echo "${1/arctally/gcc}"
}

instructions_of() { # PAIR TOOL NAME
    local plain
    plain=$1/$(baseline_of "$2")/plain
    cmp -s "$plain.output" "$1/$2/$3.output" || die "$1 gives another result in $2's $3 build"
    calculate "$(<"$1/$2/$3.instructions") / $(<"$plain.instructions")"
}

processor_time_of() { # PAIR TOOL NAME
    processor_time_ratio "$1/$2/$3" "$1/$(baseline_of "$2")/plain" | cut -d ' ' -f 1
}

record_pair() { # TABLE MEASURE PAIR
    local row=${3/:/, } tool fresh stale
    row=${row/:/ to }
    for tool in "${TOOLS[@]}"; do
        fresh=$("$2" "$3" "$(baseline_of "$tool")" fresh)
        [[ $tool == arctally ]] || record "$1" "$row" "$tool, fresh" "$fresh" extra
        if [[ ! -e $3/$tool/stale ]]; then
            record "$1" "$row" "$tool, stale" 'no build' text
            continue
        fi
        stale=$("$2" "$3" "$tool" stale)
        record "$1" "$row" "$tool, stale" "$(awk -v stale="$stale" -v fresh="$fresh" 'BEGIN {
            printf "%+.1f%%", 100 * (stale - 1)
            if (fresh < 0.98) printf " (%.0f%%)", 100 * (1 - stale) / (1 - fresh) }')" text
    done
}

measure() {
    local pair program commands
    for_each_pair build_and_count "${PAIRS[*]}" "${TOOLS[*]}"
    for pair in "${PAIRS[@]}"; do
        record_pair stale-instructions instructions_of "$pair"
        commands=()
        for program in "$pair"/*/{plain,fresh,stale}; do
            [[ ! -e $program ]] || commands+=("$program" "$program $(<"$pair/arguments")")
        done
        time_commands 31 1 "${commands[@]}"
        record_pair stale-time processor_time_of "$pair"
    done
}
