# SPDX-License-Identifier: GPL-3.0-or-later
# A .dpi sums the copies of an inline function, so it can give other code than GCC's own profile.
# The program has one C++ workload twice, in two units that share their templates.

build_twice() { # NAME COMMAND...
    local unit
    for unit in first second; do
        "${@:2}" -O2 -w -std=gnu++17 "-Dmain=$unit" -c "$DATA/workloads/concordance.cc" -o $unit.o
    done
    "${@:2}" -O2 -w main.cc first.o second.o -o "$1"
    rm -f ./*.gcda
}

measure() {
    local name plain
    echo 'int first(int, char **), second(int, char **);
        int main(int count, char **words) { return first(count, words) + second(count, words); }' \
        >main.cc
    build_twice plain g++
    build_twice program g++ -fprofile-generate
    ./program >output
    build_twice program g++ -fprofile-use
    mv program fresh
    build_twice program arctally g++ -fprofile-generate
    ./program >output
    arctally-merge --quiet --portable -o app.dpi .
    build_twice summed arctally g++ -fprofile-use=app.dpi

    plain=$(count_instructions ./plain)
    for name in 'fresh:Stock GCC' 'summed:From a .dpi'; do
        record inline-copies "${name#*:}" 'instructions, relative to no profile' \
            "$(calculate "$(count_instructions "./${name%:*}") / $plain")" extra
    done
}
