# SPDX-License-Identifier: GPL-3.0-or-later
# The recipes of docs/build-systems.md for a committed profile.
source "$ROOT/tests/e2e/package.bash"

# commit_profile RUNS: makes app.dpi in another checkout.
commit_profile() {
    mkdir -p elsewhere
    (cd elsewhere && copy_project && arctally gcc -O2 -fprofile-generate -pthread app.c hot.c)
    for _ in $(seq "$1"); do
        elsewhere/a.out
    done
    arctally-merge --portable -o app.dpi elsewhere
}

assert_built_with_profile() { # PROGRAM LIBRARY
    arctally-doctor --profile=app.dpi "$@"
    arctally-report stale --fail-under=100 app.dpi "$@"
}

# assert_follows_profile HEADING BLOCK PROGRAM LIBRARY: the recipe's last line builds.
assert_follows_profile() {
    commit_profile 1
    follow build-systems "$1" "$2"
    assert_lacks output 'warning:'
    assert_built_with_profile "${@:3}"
    commit_profile 2
    recipe build-systems "$1" sh "$2" | tail -n 1 | bash -e
    assert_built_with_profile "${@:3}"
}

test_make() {
    copy_project
    follow build-systems make 3
    assert_built_with_profile app
}

test_autotools() {
    copy_project
    autoreconf --install
    export LD_LIBRARY_PATH=$PWD/.libs
    assert_follows_profile 'Autotools and libtool' 2 .libs/app .libs/libhot.so
}

test_meson() {
    copy_project
    assert_follows_profile Meson 3 release/app release/libhot.so
}

test_cmake() {
    use_installation "$PWD/a prefix"
    copy_project
    recipe build-systems 'CMake, with find_package' cmake >>CMakeLists.txt
    assert_status 1 cmake -B early -DARCTALLY_PROFILE=app.dpi
    assert_contains stderr 'arctally-merge'
    assert_follows_profile 'CMake, with find_package' 2 release/app release/libhot.so
}
