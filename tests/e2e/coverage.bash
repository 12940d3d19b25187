# SPDX-License-Identifier: GPL-3.0-or-later
# What the tests of `arctally-report coverage` share.

# shellcheck source=tests/e2e/report.bash
source "$ROOT/tests/e2e/report.bash"

against_gcov() { # BUILD-FOLDER [INPUT...]
    python3 -B "$ROOT/tests/harness/against_gcov.py" "$@"
}

# Writes src/main.c and src/sign.c. Without an argument, the program misses line 4 of sign.c and all
# of unused(), on lines 8 to 12.
write_project() {
    mkdir -p src
    cat >src/sign.c <<'END'
int sign(int value)
{
    if (value < 0)
        return -1;
    return 1;
}

int unused(int value)
{
    value *= 2;

    return value;
}
END
    cat >src/main.c <<'END'
int sign(int value);
int main(int argc, char **argv)
{
    return sign(2 - 2 * argc) == 0;
}
END
}

# build_project [FOLDER] [FLAG...]: makes FOLDER/app. COMPILER replaces `arctally gcc`.
build_project() (
    local top=$PWD compiler
    read -ra compiler <<<"${COMPILER:-arctally gcc}"
    mkdir -p "${1:-build}"
    cd "${1:-build}" || exit
    "${compiler[@]}" --coverage "${@:2}" -c "$top"/src/*.c
    "${compiler[@]}" --coverage ./*.o -o app
)

# The project as a git checkout, with one commit that has the tag `start`.
start_checkout() {
    write_project
    git init -q -b main .
    git config user.name Tester
    git config user.email tester@example.com
    echo /build >.gitignore
    git add src .gitignore
    git commit -qm Start
    git tag start
}

# assert_lines EXPECTED FILE [ARGUMENT...]: the file's lines, as "LINE:COUNT LINE:COUNT".
assert_lines() {
    assert_answer "$1" ".files[] | select(.file == \"$2\") | .lines[] | \"\(.line):\(.count)\"" \
        coverage "${@:3}"
}

assert_files() { # EXPECTED [ARGUMENT...]
    assert_answer "$1" '.files[].file' coverage "${@:2}"
}
