# SPDX-License-Identifier: GPL-3.0-or-later
# The recipes of docs/build-systems.md, on testsuite-data/project.
source "$ROOT/tests/e2e/package.bash"
time_limit 400

follow_for_coverage() { # HEADING
    copy_project
    follow build-systems "$1"
    assert_calls 200000 hot
}

define_test make_coverage follow_for_coverage make
define_test cmake_launchers follow_for_coverage 'CMake, with the project unchanged'

test_make_pgo() {
    copy_project
    follow build-systems make 2
    assert_optimised app
}

test_autotools() {
    copy_project
    autoreconf --install
    follow build-systems 'Autotools and libtool'
    assert_exists .libs/libhot.so
    assert_calls 200000 hot .libs/hot.gcda
}

test_meson_coverage() {
    follow_for_coverage Meson
    assert_matches build/meson-logs/coverage.txt '^hot.c .* 100%'
}

test_meson_pgo() {
    copy_project
    follow build-systems Meson 2
    assert_optimised build/app
    assert_contains build/compile_commands.json -fprofile-use
}

test_cmake_find_package() {
    use_installation "$PWD/a prefix"
    copy_project
    recipe build-systems 'CMake, with find_package' cmake >>CMakeLists.txt
    follow build-systems 'CMake, with find_package'
    assert_optimised build/app
    assert_contains build/CMakeFiles/hot.dir/flags.make -fprofile-use
}

# The runtime reaches a C++ program through a static C library, and LTO's code is made in the link.
test_cmake_mixed_languages() {
    use_installation "$PWD/a prefix"
    copy_project
    { echo '#include <arctally.h>' && sed 's/^void hot/extern "C" &/' app.c; } >app.cc
    cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.18)
project(app C CXX)
find_package(arctally 0.1 REQUIRED)
find_package(arctally REQUIRED)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)
add_library(hot STATIC hot.c)
target_link_libraries(hot PRIVATE arctally::coverage)
target_compile_options(hot PRIVATE -fplugin-arg-arctally-dir=spool)
add_executable(app app.cc)
target_link_libraries(app hot arctally::arctally -pthread)
add_custom_target(train COMMAND ./app COMMAND arctally::merge spool DEPENDS app)
END
    cmake -B build -G Ninja
    cmake --build build --target train
    assert_calls 200000 hot
}

test_cmake_says_what_is_wrong() {
    use_installation "$PWD/prefix"
    copy_project
    recipe build-systems 'CMake, with find_package' cmake >>CMakeLists.txt
    assert_status 1 cmake -B build -DARCTALLY_PGO=yes
    assert_contains stderr 'generate, use or off'
    rm prefix/lib/arctally/*/*/arctally.so
    assert_status 1 cmake -B build -DARCTALLY_PGO=generate
    assert_contains stderr "make -C $PWD/prefix/share/arctally/source install-plugin TARGET_GCC="
}

test_cmake_fetch_content() {
    local url
    url=$(publish_release)
    leave_build_tree
    mkdir 'a project'
    cd 'a project' || exit
    copy_project
    recipe build-systems 'CMake, with FetchContent' cmake >>CMakeLists.txt
    lend_objects "$PWD/build/_deps/arctally-build/tree/build"
    url=$url follow build-systems 'CMake, with FetchContent'
    assert_calls 200000 hot build/CMakeFiles/hot.dir/hot.c.gcda
}

test_pkg_config() {
    use_installation "$PWD/prefix"
    mv prefix moved
    export PKG_CONFIG_PATH=$PWD/moved/lib/pkgconfig
    follow_for_coverage pkg-config

    rm ./*.gcda
    # shellcheck disable=SC2046 # They are several words.
    gcc -O2 -flto app.c hot.c -pthread -o app $(pkg-config --cflags --libs arctally-pgo)
    ./app
    assert_project_counted
}

# Both drop or move the options that they think they understand.
test_pkg_config_through_cmake_and_meson() {
    use_installation "$PWD/prefix"
    export PKG_CONFIG_PATH=$PWD/prefix/lib/pkgconfig
    copy_project
    cat >>CMakeLists.txt <<'END'
find_package(PkgConfig REQUIRED)
pkg_check_modules(COUNTING REQUIRED IMPORTED_TARGET arctally-coverage)
target_link_libraries(hot PRIVATE PkgConfig::COUNTING)
target_link_libraries(app PRIVATE PkgConfig::COUNTING)
END
    cmake -B build
    cmake --build build
    build/app
    assert_calls 200000 hot

    rm -r build
    cat >meson.build <<'END'
project('app', 'c')
executable('app', 'app.c', 'hot.c', dependencies: [dependency('arctally-pgo'), dependency('threads')])
END
    meson setup build -Db_lto=true
    ninja -C build
    build/app
    assert_project_counted
}

cache_hits() {
    ccache --print-stats | awk '/^(direct|preprocessed)_cache_hit/ { sum += $2 } END { print sum }'
}

# Builds afresh and checks the cache's total of hits. The cache must give the .gcno files back too.
rebuild_with_hits() { # HITS CC
    rm -f app ./*.{o,gcda,gcno}
    make CC="$2" CFLAGS=--coverage LDFLAGS=--coverage check
    assert_eq "$1" "$(cache_hits)" 'cache hits'
    assert_calls 200000 hot
}

test_ccache() {
    local plugin
    use_installation "$PWD/prefix"
    follow_for_coverage ccache
    rebuild_with_hits 2 'arctally ccache gcc'
    rebuild_with_hits 2 'ccache arctally gcc'
    rebuild_with_hits 4 'ccache arctally gcc'

    # An upgrade, of which the launcher's bytes show nothing.
    sleep 1 # ccache knows the launcher by its time, in whole seconds.
    plugin=$(arctally --print-plugin gcc)
    make_here install PREFIX="$PWD/prefix"
    echo >>"$plugin"
    rebuild_with_hits 4 'arctally ccache gcc'
    rebuild_with_hits 4 'ccache arctally gcc'
}
