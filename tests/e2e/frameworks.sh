# SPDX-License-Identifier: GPL-3.0-or-later
# Labels from the real GoogleTest, Catch2 and CTest, and the filters that they take back.

# shellcheck source=tests/e2e/coverage.bash
source "$ROOT/tests/e2e/coverage.bash"

assert_tests() { # EXPECTED ARGUMENT...
    assert_status 0 arctally-report tests --format=names "${@:2}"
    assert_eq "$1" "$(paste -sd ' ' stdout)" "tests ${*:2}"
}

write_suite() {
    cat >code.c <<'END'
#include <stdlib.h>
int first(void) { return 1; }
int second(void) { return 2; }
void dies(void) { abort(); }
void dies_too(void) { _Exit(3); }
END
    cat >suite.cc <<'END'
#include <arctally-gtest.h>
#include <thread>
extern "C" int first(), second(), dies(), dies_too();
TEST(Plain, First) { first(); }
TEST(Plain, OnThread) { std::thread(second).join(); }
TEST(DeathTest, Forked) { EXPECT_DEATH(dies(), ""); }
TEST(DeathTest, Executed)
{
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    EXPECT_EXIT(dies_too(), testing::ExitedWithCode(3), "");
}
struct Values : testing::TestWithParam<int> {};
TEST_P(Values, Each) { GetParam() ? second() : 0; }
INSTANTIATE_TEST_SUITE_P(Few, Values, testing::Values(0, 7));
END
}

# ctest_runs ARGUMENT...: prints the names of the tests that ctest takes for this query.
ctest_runs() {
    local filter
    filter=$(arctally-report tests --format=ctest "$@" build/spool)
    ctest --test-dir build -N -R "$filter" | sed -n 's/^ *Test *#[0-9]*: //p' | paste -sd ' '
}

test_googletest_alone_and_under_ctest() {
    write_suite
    mkdir sub
    cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.19)
project(suite C CXX)
set(_arctally_prefix "$BUILD")
include("$ROOT/packaging/arctally-config.cmake")
enable_testing()
arctally_label_tests()
add_subdirectory(sub)
END
    cat >sub/CMakeLists.txt <<'END'
add_executable(suite ../suite.cc ../code.c)
target_link_libraries(suite arctally::coverage gtest gtest_main)
include(GoogleTest)
gtest_discover_tests(suite TEST_PREFIX "each:")
add_test(NAME "whole (a+b)" COMMAND sh -c "test \"$0$MINE\" = 'a;bset' && \"$1\" --gtest_filter=Plain.*"
         "a;b" $<TARGET_FILE:suite>)
set_tests_properties("whole (a+b)" PROPERTIES ENVIRONMENT MINE=set)
END
    cmake -B build >log
    cmake --build build >log

    into spool GTEST_TOTAL_SHARDS=2 GTEST_SHARD_INDEX=0 build/sub/suite >log &
    into spool GTEST_TOTAL_SHARDS=2 GTEST_SHARD_INDEX=1 build/sub/suite >log
    wait $!
    assert_tests 'Few/Values.Each/1 Plain.OnThread' --function=second spool
    assert_tests DeathTest.Forked --function=dies spool
    assert_tests DeathTest.Executed --line=code.c:5 spool
    build/sub/suite --gtest_filter="$(arctally-report tests --function=second --format=gtest spool)" >log
    assert_contains log '[  PASSED  ] 2 tests.'

    ctest --test-dir build -j4 --output-on-failure >log || fail "$(cat log)"
    assert_eq 'each:Plain.First whole (a+b)' "$(ctest_runs --function=first)"
    assert_eq 'each:DeathTest.Executed' "$(ctest_runs --function=dies_too)"
    assert_eq 'each:Plain.OnThread each:Few/Values.Each/7 whole (a+b)' "$(ctest_runs --function=second)"
    assert_eq '' "$(ctest_runs --patch=/dev/null)"
}

catch2_cases() {
    write_suite
    cat >suite.cc <<'END'
#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>
#include <arctally-catch2.h>
extern "C" int first(), second();
TEST_CASE("the first") { first(); }
TEST_CASE("sections") { SECTION("a") { first(); } SECTION("b") { second(); } }
END
    arctally gcc --coverage -c code.c
    g++ -Wall -Wextra -Werror -I"$BUILD/include" -c suite.cc
    arctally g++ --coverage suite.o code.o -o suite
    into spool ./suite >log
    assert_tests 'sections the first' --function=first spool
    assert_tests sections --function=second spool
}

# Its main takes long to compile.
if is_full_run; then
    define_test catch2 catch2_cases
fi
