# SPDX-License-Identifier: GPL-3.0-or-later
# A coverage report beside gcov, lcov and gcovr, on a C and a C++ project, and on ten copies of each.
# lcov and gcovr take many minutes on the copies; SLOW_COPIES=1 spares them that.

source "$ROOT/tests/coverage/projects.bash"

readonly COVERAGE_ROUNDS=${COVERAGE_ROUNDS:-3}

# A copy has sources of its own, since its .gcno files name another folder as the compiler's.
make_copies() { # FOLDER COUNT
    local copy
    for ((copy = 1; copy < $2; copy++)); do
        rm -rf "$1/copy$copy"
        cp -al "$1/copy0" "$1/copy$copy"
        find "$1/copy$copy" -name '*.gcno' -exec perl -0777 -pi -e "s|/copy0|/copy$copy|" {} +
    done
}

# Each tool writes all that it knows, with branches, and uses every core that it can.
write_commands() { # FOLDER
    local jobs
    jobs=$(nproc)
    echo "arctally-report coverage --root=$1 --format=lcov -o ours.info $1" >arctally
    echo "find $1 -name '*.gcno' | xargs -P $jobs -n \$((\$(find $1 -name '*.gcno' | wc -l) / 4 / $jobs + 1))" \
        "gcov --json-format --stdout --branch-probabilities >/dev/null 2>&1" >gcov
    echo "lcov -q --capture --directory $1 --rc lcov_branch_coverage=1 -o lcov.info >/dev/null 2>&1" >lcov
    echo "gcovr -j $jobs --root $1 --gcov-ignore-parse-errors --json gcovr.json $1 >/dev/null 2>&1" >gcovr
}

record_tool() { # ROW TOOL
    local wall user system kilobytes
    /usr/bin/time -o usage -f '%e %U %S %M' sh "./$2" 2>messages || die "$2 failed; see $PWD/$2"
    read -r wall user system kilobytes <usage
    record coverage-memory "$1" "$2" "$(calculate "$kilobytes / 1024")" MB
    if [[ $2 == @(lcov|gcovr) ]]; then
        record coverage-wall "$1" "$2" "$wall" s
        record coverage-processor "$1" "$2" "$(calculate "$user + $system")" s
    fi
}

measure_size() { # ROW FOLDER COPIES
    local tool time spread
    write_commands "$2"
    time_commands "$COVERAGE_ROUNDS" 1 arctally 'sh ./arctally' gcov 'sh ./gcov'
    for tool in arctally gcov; do
        read -r time spread < <(time_of $tool)
        record coverage-wall "$1" $tool "$time" s "$spread"
        read -r time spread < <(awk -F , -v name=$tool '$1 == name { print $5 + $6 }' times.csv | median_and_spread)
        record coverage-processor "$1" $tool "$time" s "$spread"
        record_tool "$1" $tool
    done
    if (($3 <= ${SLOW_COPIES:-10})); then
        record_tool "$1" lcov
        record_tool "$1" gcovr
    fi
}

measure() {
    local project folder
    for project in binutils json; do
        folder=$WORK/bench-$project
        if [[ ! -e $folder/built ]]; then
            progress "building $project"
            in_fresh_folder "bench-$project/copy0" "build_$project" -O0
            touch "$folder/built"
        fi
        measure_size "$project" "$folder/copy0" 1
        make_copies "$folder" 10
        measure_size "$project, ten times" "$folder" 10
        rm -r "$folder"/copy[1-9]
    done
}
