/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Balancing the wishes of a changed function's arcs. */
#include "plugin/use/circulation.h"

#include <csetjmp>
#include <cstdarg>
#include <cstddef>
#include <random>

extern "C" {
#include <cmocka.h>
}

using namespace arctally;

namespace
{

const uint64_t no_limit = UINT64_MAX;

void assert_balanced(const std::vector<wanted_arc> &arcs, uint32_t node_count)
{
    std::vector<int64_t> surplus(node_count);
    for (const wanted_arc &arc : arcs) {
        assert_true(arc.count >= 0);
        surplus[arc.from] -= arc.count;
        surplus[arc.to] += arc.count;
    }
    for (const int64_t left : surplus)
        assert_int_equal(left, 0);
}

/* A ring, so that a balance exists, with random chords. */
std::vector<wanted_arc> random_wishes(std::mt19937_64 &random, uint32_t node_count)
{
    std::vector<wanted_arc> arcs;
    for (uint32_t i = 0; i < 3 * node_count; i++) {
        const bool in_ring = i < node_count;
        arcs.push_back({in_ring ? i : uint32_t(random() % node_count),
                        uint32_t((in_ring ? i + 1 : random()) % node_count),
                        int64_t(random() >> (20 + random() % 44)), trust(random() % 4)});
    }
    return arcs;
}

void any_wishes_balance_and_then_stay(void **)
{
    std::mt19937_64 random(1); // NOLINT(cert-msc32-c,cert-msc51-cpp): a failure must repeat.
    for (int round = 0; round < 300; round++) {
        const uint32_t node_count = 2 + uint32_t(random() % 40);
        std::vector<wanted_arc> arcs = random_wishes(random, node_count);
        assert_true(circulate(arcs, node_count, 1, no_limit));
        assert_balanced(arcs, node_count);
        std::vector<wanted_arc> again = arcs;
        assert_true(circulate(again, node_count, 1, no_limit));
        for (size_t i = 0; i < arcs.size(); i++)
            assert_int_equal(again[i].count, arcs[i].count);
    }
}

/* A new branch beside an old one is guessed to take half of what comes. */
void a_guess_yields_to_what_was_measured(void **)
{
    std::vector<wanted_arc> arcs = {{0, 1, 800, trust::measured},
                                    {1, 2, 800, trust::measured},
                                    {1, 2, 400, trust::estimated},
                                    {2, 0, 800, trust::follows}};
    assert_true(circulate(arcs, 3, 1, no_limit));
    assert_int_equal(arcs[0].count, 900);
    assert_int_equal(arcs[1].count, 700);
    assert_int_equal(arcs[2].count, 200);
}

void what_wants_a_count_is_never_left_cold(void **)
{
    std::vector<wanted_arc> arcs = {{0, 1, 0, trust::measured}, {1, 0, 50, trust::estimated}};
    assert_true(circulate(arcs, 2, 3, no_limit));
    assert_int_equal(arcs[1].count, 3);
}

void the_work_has_a_limit(void **)
{
    std::mt19937_64 random(2); // NOLINT(cert-msc32-c,cert-msc51-cpp): a failure must repeat.
    std::vector<wanted_arc> arcs = random_wishes(random, 100);
    assert_false(circulate(arcs, 100, 1, 50));
}

} // namespace

int main()
{
    const CMUnitTest tests[] = {cmocka_unit_test(any_wishes_balance_and_then_stay),
                                cmocka_unit_test(a_guess_yields_to_what_was_measured),
                                cmocka_unit_test(what_wants_a_count_is_never_left_cold),
                                cmocka_unit_test(the_work_has_a_limit)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
