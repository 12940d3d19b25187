# SPDX-License-Identifier: GPL-3.0-or-later
# A short run where the files cost most: 130 objects of nine small functions, of which 26 run.

readonly OBJECTS=130 TURNS=10 RUNS_PER_TURN=30

write_sources() {
    local object part
    for ((object = 0; object < OBJECTS; object++)); do
        for part in {0..7}; do
            echo "int part${object}_$part(int n) { int sum = 0; for (int i = 0; i < n; i++)" \
                "sum += i % 3 == $part % 3 ? i / (n + 1) : i; return sum; }"
        done >"object$object.c"
        echo "int enter$object(int n) { return part${object}_0(n) + part${object}_1(n); }" \
            >>"object$object.c"
        echo "int enter$object(int);"
    done >main.c
    {
        echo 'int main(int argc, char **argv) {'
        for ((object = 0; object < OBJECTS; object++)); do
            echo "if ($object % 5 == 0 || argc > 1) enter$object(10);"
        done
        echo '}'
    } >>main.c
}

measure() {
    local name time spread plain
    write_sources
    for name in plain gcov-pgo pgo; do
        mkdir "$name"
        (cd "$name" && ${COMMAND[$name]} -c ../*.c && ${COMMAND[$name]} ./*.o -o program)
    done
    time_commands $TURNS $RUNS_PER_TURN plain plain/program gcov-pgo gcov-pgo/program pgo pgo/program
    read -r plain _ < <(time_of plain)
    for name in gcov-pgo pgo; do
        read -r time spread < <(time_of "$name")
        record small-objects "${LABEL[$name]}" 'wall time' "$(calculate "1000 * $time")" ms "$spread"
        record small-objects "${LABEL[$name]}" added "$(calculate "1000 * ($time - $plain)")" ms
    done
}
