# SPDX-License-Identifier: GPL-3.0-or-later
# What the tests of installation and of build systems share.

# recipe PAGE HEADING LANGUAGE [N]: prints the Nth such block under that heading of docs/PAGE.md.
# An empty HEADING is the top of the page.
recipe() {
    awk -v heading="## $2" -v fence="\`\`\`$3" -v wanted="${4:-1}" '
        BEGIN { inside = heading == "## " }
        /^## / { inside = $0 == heading }
        /^```/ { copying = inside && $0 == fence && ++seen == wanted; next }
        copying { print; found = 1 }
        END { exit !found }' "$ROOT/docs/$1.md" || fail "docs/$1.md has no $3 block under '$2'"
}

# follow PAGE HEADING [N]: runs that block. All that it prints also goes to the file `output`.
follow() {
    local commands
    commands=$(recipe "$1" "$2" sh "${3-}")
    bash -ec "$commands" 2>&1 | tee output
}

# From here on, the build tree's commands are not on PATH.
leave_build_tree() {
    PATH=${PATH//"$BUILD/bin:"/}
}

# make_here ARGUMENT...: make in the checkout. Other tests are using its build, so that stays as it is.
make_here() {
    make --silent -C "$ROOT" BUILD="$BUILD" --old-file=all "$@"
}

use_installation() { # PREFIX
    make_here install PREFIX="$1"
    leave_build_tree
    PATH=$1/bin:$PATH
}

copy_project() {
    cp "$DATA"/project/* .
}

# Leaves the tarball's contents in the folder `release`.
unpack_release() {
    make --silent -C "$ROOT" dist BUILD="$PWD/dist"
    mkdir release
    tar -xf dist/arctally-*.tar.gz -C release --strip-components=1
}

# Prints the URL of a new repository of the release.
publish_release() {
    unpack_release >&2
    git -C release init --quiet --initial-branch=main
    git -C release add .
    git -C release -c user.name=test -c user.email=test@localhost commit --quiet --message=Release
    echo "file://$PWD/release"
}

# lend_objects FOLDER: spares a build there its compiling, except under `make check-full`.
lend_objects() {
    ! is_full_run || return 0
    mkdir -p "$1/obj"
    (cd "$BUILD/obj" && find host plugin runtime -name '*.o' -exec cp --parents -t "$1/obj" {} +)
    find "$1/obj" -type f -exec touch -d '+1 hour' {} +
    # The precompiled header is large, and need only seem to be there.
    find "$1/obj/plugin" -mindepth 1 -maxdepth 1 -exec touch -d '+30 minutes' {}/gcc.h.gch \;
}

# Stock gcov-dump finds the 200000 calls of testsuite-data/project's hot(), with no .gcno at hand.
assert_project_counted() {
    local profile
    profile=$(find . -name '*hot*.gcda')
    gcda_text "$profile" >counts
    assert_matches counts '\b200000\b'
}

# The whole loop, with the `arctally` on PATH, through a spool.
assert_pgo_loop_runs() (
    mkdir loop
    cd loop || exit
    copy_project
    make CC='arctally gcc' CFLAGS='-O2 -fprofile-generate' LDFLAGS=-fprofile-generate
    ARCTALLY_DIR=spool ./app
    arctally-merge spool
    assert_project_counted
    make clean
    make CC='arctally gcc' CFLAGS='-O2 -fprofile-use -Werror' check
)

# The program was rebuilt from its profile, and counts no more.
assert_optimised() { # PROGRAM
    assert_project_counted
    assert_lacks output 'missing-profile|coverage-mismatch'
    nm "$1" >symbols
    assert_lacks symbols 'arctally|gcov'
}
