/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The way of a count with no compiler: plan a random graph, walk it, and derive what was walked. */
#include "plugin/layout_writer.h"

#include <csetjmp>
#include <cstdarg>
#include <random>

extern "C" {
#include <cmocka.h>
}

namespace arctally
{
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
extern "C" {
#include "counts/derive.h"
}
#pragma GCC diagnostic pop
} // namespace arctally

using namespace arctally;

namespace
{

const uint64_t object_id = 77;
const uint32_t counter_count = 40;

struct example {
    uint32_t node_count;
    std::vector<flow_arc> arcs;
    std::vector<uint64_t> walked; /* For each arc. */
};

/* A ring through all nodes lets every walk come back outside. */
example random_example(unsigned seed, bool stops_inside = false)
{
    std::mt19937 random(seed);
    const auto below = [&](size_t limit) { return uint32_t(random() % limit); };
    example made = {1 + below(30), {}, {}};
    const uint32_t nodes = made.node_count;
    for (uint32_t i = 0; i < nodes + seed % 40; i++) {
        const bool in_ring = i < nodes;
        flow_arc arc = {in_ring ? i : below(nodes),
                        in_ring ? (i + 1) % nodes : below(nodes),
                        double(below(5)),
                        below(12) == 0 && !stops_inside,
                        {}};
        for (uint32_t targets = below(3) + arc.stamped; targets > 0; targets--)
            arc.targets.push_back({object_id, below(counter_count)});
        made.arcs.push_back(arc);
    }
    made.walked.resize(made.arcs.size());
    for (uint32_t node = outside, steps = 0; steps < 500 || (node != outside && !stops_inside);) {
        const uint32_t arc = below(made.arcs.size());
        if (made.arcs[arc].from == node) {
            made.walked[arc]++;
            node = made.arcs[arc].to;
            steps++;
        }
    }
    return made;
}

struct counted {
    std::string layout;
    std::vector<uint64_t> shard;
};

counted count(const example &given, decltype(plan_counters) *planner = plan_counters)
{
    const flow_plan plan = planner(given.node_count, given.arcs);
    layout_writer writer;
    const std::vector<uint32_t> words = writer.add_routine(given.arcs, plan);
    counted result = {writer.finish(), std::vector<uint64_t>(writer.words())};
    for (size_t i = 0; i < words.size(); i++) {
        const uint32_t arc = plan.chords[i].arc;
        result.shard[words[i]] = given.arcs[arc].stamped ? -given.walked[arc] : given.walked[arc];
    }
    return result;
}

/* Empty if the layout is refused. */
std::vector<int64_t> derive(const counted &given)
{
    scratch memory = {};
    memory.source = &pages_source;
    tally sums = {};
    for (unsigned kind = 1; kind <= COUNTER_KINDS; kind++)
        sums.shape.start[kind] = counter_count;
    const counter_unit unit = {0, uint32_t(given.shard.size()), span_of(given.layout)};
    derivation work = {&unit, 1, &object_id, &sums, 1, &memory, nullptr, nullptr, nullptr, nullptr};
    const struct derive_shard shard = {given.shard.data(), given.shard.size(), {}, nullptr};
    std::vector<int64_t> result;
    if (derive_shard(&work, &shard) && derive_finish(&work)) {
        const int64_t *words = tally_words(&sums, &memory);
        result.assign(words, words + counter_count);
    }
    assert_int_equal(result.empty(), work.error != nullptr);
    scratch_release(&memory);
    return result;
}

std::vector<int64_t> true_counts(const example &given)
{
    std::vector<int64_t> counts(counter_count);
    for (size_t i = 0; i < given.arcs.size(); i++)
        for (const gcc_counter &target : given.arcs[i].targets)
            counts[target.word] += int64_t(given.walked[i]);
    return counts;
}

void derived_counts_are_those_walked(void **)
{
    for (unsigned seed = 0; seed < 400; seed++) {
        const example given = random_example(seed);
        assert_true(derive(count(given)) == true_counts(given));
        assert_true(derive(count(given, plan_lower_bounds)) == true_counts(given));
    }
}

void a_stopped_walk_has_lower_bounds(void **)
{
    for (unsigned seed = 0; seed < 400; seed++) {
        const example given = random_example(seed, true);
        const std::vector<int64_t> derived = derive(count(given, plan_lower_bounds));
        const std::vector<int64_t> truth = true_counts(given);
        for (uint32_t word = 0; word < counter_count; word++)
            assert_true(derived.at(word) <= truth[word]);
    }
}

void the_hot_side_of_a_branch_is_not_counted(void **)
{
    const std::vector<flow_arc> diamond = {{outside, 1, 10, false, {}},
                                           {1, 2, 9, false, {{object_id, 0}}},
                                           {1, 2, 1, false, {{object_id, 1}}},
                                           {2, outside, 8, false, {}}};
    const flow_plan plan = plan_counters(3, diamond);
    assert_int_equal(plan.chords.size(), 2);
    assert_int_equal(plan.chords[0].arc, 2);
    assert_int_equal(plan.chords[1].arc, 3);
}

void a_loop_with_no_target_is_not_counted(void **)
{
    const std::vector<flow_arc> arcs = {{outside, 1, 1, false, {{object_id, 0}}},
                                        {1, 2, 100, false, {}},
                                        {2, 1, 99, false, {}},
                                        {2, outside, 1, false, {}}};
    const flow_plan plan = plan_counters(3, arcs);
    assert_int_equal(plan.chords.size(), 1);
    assert_true(plan.cost == 1);
}

/* Under the sanitizers this also shows that no damage leads outside the buffers. */
void damaged_layouts_are_refused_or_harmless(void **)
{
    const counted whole = count(random_example(35));
    unsigned refused = 0;
    for (size_t at = 0; at < whole.layout.size(); at++) {
        for (const int bit : {0x01, 0x04, 0x40, 0x80}) {
            counted damaged = whole;
            damaged.layout[at] = char(damaged.layout[at] ^ bit);
            refused += derive(damaged).empty();
        }
    }
    assert_true(refused > whole.layout.size());
    assert_true(derive({whole.layout.substr(0, whole.layout.size() - 1), whole.shard}).empty());
}

} // namespace

int main()
{
    const CMUnitTest tests[] = {cmocka_unit_test(derived_counts_are_those_walked),
                                cmocka_unit_test(a_stopped_walk_has_lower_bounds),
                                cmocka_unit_test(the_hot_side_of_a_branch_is_not_counted),
                                cmocka_unit_test(a_loop_with_no_target_is_not_counted),
                                cmocka_unit_test(damaged_layouts_are_refused_or_harmless)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
