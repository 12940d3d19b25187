/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/use/inference.h"

#include "plugin/use/circulation.h"

#include <algorithm>
#include <cmath>

namespace arctally {
namespace {

/* The search for a balance may take so many steps for each arc. */
const uint64_t steps_for_each_arc = 2000;

/* No arc wants more, so that no sum of them can overflow. */
const double largest_wish = double(INT64_C(1) << 44);

/* Each block comes after all that lead to it, but for those that do so round a loop. */
std::vector<uint32_t> forward_order(const current_function &function)
{
    const size_t block_count = function.signatures.size();
    std::vector<uint32_t> next_arc(block_count, uint32_t(function.arcs.size()));
    for (size_t i = function.arcs.size(); i-- > 0;)
        next_arc[function.arcs[i].from] = uint32_t(i);

    std::vector<uint32_t> order, path = {GRAPH_ENTRY};
    std::vector<bool> seen(block_count);
    while (!path.empty()) {
        const uint32_t block = path.back(), arc = next_arc[block]++;
        if (arc >= function.arcs.size() || function.arcs[arc].from != block) {
            order.push_back(block);
            path.pop_back();
        } else if (!seen[function.arcs[arc].to]) {
            seen[function.arcs[arc].to] = true;
            path.push_back(function.arcs[arc].to);
        }
    }
    std::reverse(order.begin(), order.end());
    return order;
}

/* Goes through the blocks in forward order, and says what each arc wants. */
class wish_maker {
public:
    wish_maker(const current_function &current, const pairing &paired,
               const portable_function &profiled, count_scale profile_scale)
        : function(current), pairs(paired), old_arcs(profiled.counts),
          old_blocks(block_counts(profiled.graph, profiled.counts)), scale(profile_scale),
          inflows(current.signatures.size()), way_taken(profiled.graph.arc_count)
    {
        for (const graph_arc &arc : function.arcs)
            wishes.push_back({arc.from, arc.to, 0, arc.fake ? trust::escape : trust::estimated});
    }

    std::vector<wanted_arc> run(int64_t calls)
    {
        inflows[GRAPH_ENTRY].count = inflows[GRAPH_ENTRY].unreversed = double(calls);
        enter_by_fake_arcs();
        for (const uint32_t block : forward_order(function))
            visit(block);
        wishes.push_back({GRAPH_EXIT, GRAPH_ENTRY, 0, trust::follows});
        for (size_t i = 0; i < function.arcs.size(); i++)
            if (wishes[i].from == GRAPH_ENTRY)
                wishes.back().count += wishes[i].count;
        return std::move(wishes);
    }

private:
    /* What reaches a block from those before it. */
    struct inflow {
        double count = 0;
        /* What would, had no test been reversed. The code behind such a test runs more or less
         * often than it did, by the ratio of the two. */
        double unreversed = 0;
        double frequency = 0; /* By GCC's guess. */
        bool is_closed = false;
    };

    /* The ways of one block while they get their counts. */
    struct outflow {
        uint32_t block;
        double count, factor;
        std::vector<linked_graph::way> open;
    };

    double old_count(uint32_t arc) const { return double(std::max<int64_t>(old_arcs[arc], 0)); }

    void wish(uint32_t arc, double count, double unreversed, trust level)
    {
        count = std::min(count, largest_wish);
        wishes[arc].count = count > 0 ? std::max<int64_t>(std::llround(count), 1) : 0;
        wishes[arc].level = level;
        if (level == trust::estimated && count > 0)
            wishes[arc].count = std::max(wishes[arc].count, scale.least);
        inflow &next = inflows[wishes[arc].to];
        if (next.is_closed)
            return;
        next.count += count;
        next.unreversed += unreversed;
        next.frequency +=
            function.estimates[wishes[arc].from].frequency * function.probabilities[arc];
    }

    /* The target of a computed goto is entered by a fake arc. A new one gets the others' mean, or
     * GCC's guess if all are new. */
    void enter_by_fake_arcs()
    {
        std::vector<uint32_t> new_arcs;
        double sum = 0, known = 0;
        for (const linked_graph::block &block : pairs.now.blocks) {
            if (block.fake_entry == unpaired)
                continue;
            if (block.partner == unpaired) {
                new_arcs.push_back(block.fake_entry);
                continue;
            }
            const uint32_t old_arc = pairs.then.blocks[block.partner].fake_entry;
            const double count =
                old_arc != unpaired ? old_count(old_arc) : double(old_blocks[block.partner]);
            wish(block.fake_entry, count, count,
                 old_arc != unpaired ? trust::measured : trust::estimated);
            sum += count;
            known++;
        }
        for (const uint32_t arc : new_arcs) {
            const double count =
                known ? sum / known
                      : inflows[GRAPH_ENTRY].count * function.estimates[wishes[arc].to].frequency;
            wish(arc, count, count, trust::estimated);
        }
    }

    /* A new loop is made hot, as GCC takes every loop to be when it has no profile. */
    double estimate_count(uint32_t block) const
    {
        const inflow &in = inflows[block];
        const block_estimate &guess = function.estimates[block];
        if (block == GRAPH_ENTRY || guess.loop_header != block || in.count <= 0)
            return in.count;
        const double turns = in.frequency > 0 ? std::max(guess.frequency / in.frequency, 1.0) : 1;
        return std::max(in.count * turns, double(scale.hot));
    }

    void visit(uint32_t number)
    {
        const linked_graph::block &block = pairs.now.blocks[number];
        inflow &in = inflows[number];
        in.is_closed = true;
        /* Behind a reversed test, a block that never ran has no counts to scale. */
        const bool has_woken = in.count > 0 && in.unreversed <= 0;
        const bool is_known = block.partner != unpaired && !has_woken;
        outflow out = {number, 0, in.unreversed > 0 ? in.count / in.unreversed : 1, block.ways};
        if (is_known) {
            out.count = double(old_blocks[block.partner]) * out.factor;
            take_old_counts(out);
        } else {
            out.count = estimate_count(number);
        }

        const double to_unreversed = has_woken || out.factor <= 0 ? 0 : 1 / out.factor;
        if (block.ways.empty() && block.fake_exit != unpaired)
            wish(block.fake_exit, out.count, 0, is_known ? trust::measured : trust::follows);
        else if (block.ways.size() == 1 && !out.open.empty())
            wish(block.ways[0].arc, out.count,
                 pairs.now.is_empty(number) && in.count <= 0 ? in.unreversed
                                                             : out.count * to_unreversed,
                 trust::follows);
        else
            share_by_guess(out, to_unreversed);
    }

    bool leaves_loop(uint32_t block, const linked_graph::way &way) const
    {
        return function.estimates[way.to].loop_depth < function.estimates[block].loop_depth;
    }

    /* The partner's way that leads to the partner of this way's end, or else `unpaired`. */
    uint32_t old_way_to(uint32_t number, const linked_graph::way &way) const
    {
        const uint32_t old_end = pairs.now.blocks[way.to].partner;
        if (old_end != unpaired)
            for (const auto &old_way : pairs.then.blocks[pairs.now.blocks[number].partner].ways)
                if (old_way.to == old_end && !way_taken[old_way.arc])
                    return old_way.arc;
        return unpaired;
    }

    /* A test is as often true as it was, whichever code now follows. But a loop whose test was
     * reversed sees other values, so there the code that follows decides. */
    bool take_by_test(outflow &out)
    {
        const linked_graph::block &block = pairs.now.blocks[out.block];
        if (!pairs.tests_alike(out.block))
            return false;
        const auto &old_ways = pairs.then.blocks[block.partner].ways;
        const uint32_t same[] = {old_ways[pairs.way_then(out.block, 0)].arc,
                                 old_ways[pairs.way_then(out.block, 1)].arc};
        const bool is_reversed = block.ways[0].to != block.ways[1].to &&
                                 old_way_to(out.block, block.ways[0]) == same[1] &&
                                 old_way_to(out.block, block.ways[1]) == same[0];
        if (is_reversed &&
            (leaves_loop(out.block, block.ways[0]) || leaves_loop(out.block, block.ways[1])))
            return false;
        for (size_t i = 0; i < 2; i++)
            wish(block.ways[i].arc, old_count(same[i]) * out.factor,
                 old_count(same[is_reversed ? 1 - i : i]), trust::measured);
        out.open.clear();
        return true;
    }

    void take(outflow &out, uint32_t arc, uint32_t old_arc)
    {
        wish(arc, old_count(old_arc) * out.factor, old_count(old_arc), trust::measured);
        way_taken[old_arc] = true;
    }

    void take_old_counts(outflow &out)
    {
        const linked_graph::block &block = pairs.now.blocks[out.block];
        const linked_graph::block &old_block = pairs.then.blocks[block.partner];
        if (block.fake_exit != unpaired && old_block.fake_exit != unpaired)
            wish(block.fake_exit, old_count(old_block.fake_exit) * out.factor, 0, trust::escape);
        if (take_by_test(out))
            return;
        out.open.clear();
        for (const linked_graph::way &way : block.ways) {
            const uint32_t old_arc = old_way_to(out.block, way);
            if (old_arc != unpaired)
                take(out, way.arc, old_arc);
            else
                out.open.push_back(way);
        }

        /* The ways that are left correspond in order, if there is one or the block is unchanged. */
        if (block.ways.size() != old_block.ways.size() ||
            (out.open.size() > 1 &&
             (block.signature != old_block.signature || !(block.signature & SIGNATURE_STRICT))))
            return;
        size_t next = 0;
        for (const linked_graph::way &old_way : old_block.ways)
            if (!way_taken[old_way.arc])
                take(out, out.open[next++].arc, old_way.arc);
        out.open.clear();
    }

    /* No more can take a way than ran in the block that it leads to, or than entered its loop. */
    double most_along(const outflow &out, const linked_graph::way &way) const
    {
        const uint32_t old_end = pairs.now.blocks[way.to].partner;
        double most = largest_wish;
        if (old_end != unpaired && way.to != GRAPH_EXIT)
            most = double(old_blocks[old_end]) * out.factor;
        if (leaves_loop(out.block, way))
            most = std::min(most, inflows[function.estimates[out.block].loop_header].count);
        return most;
    }

    void share_by_guess(const outflow &out, double to_unreversed)
    {
        double left = out.count, likelihood = 0;
        for (const linked_graph::way &way : pairs.now.blocks[out.block].ways)
            left -= double(wishes[way.arc].count);
        for (const linked_graph::way &way : out.open)
            likelihood += function.probabilities[way.arc];
        /* A new case of a switch gets its share even if the old ones account for everything. */
        left = std::max(left, out.count * likelihood);

        std::vector<uint32_t> unbounded;
        const double first_left = left, first_likelihood = likelihood;
        for (const linked_graph::way &way : out.open) {
            const double probability = function.probabilities[way.arc], most = most_along(out, way);
            const linked_graph::block &end = pairs.now.blocks[way.to];
            const bool is_only_way =
                end.partner != unpaired && end.sources.size() == 1 && most < left;
            if (is_only_way || first_left * probability > most * first_likelihood) {
                wish(way.arc, most, most * to_unreversed, trust::estimated);
                left -= most;
                likelihood -= probability;
            } else {
                unbounded.push_back(way.arc);
            }
        }
        for (const uint32_t arc : unbounded) {
            const double share = likelihood > 0 ? function.probabilities[arc] / likelihood : 0;
            const double count = std::max(left, 0.0) * std::min(share, 1.0);
            wish(arc, count, count * to_unreversed, trust::estimated);
        }
    }

    const current_function &function;
    const pairing &pairs;
    const int64_t *old_arcs;
    const std::vector<int64_t> old_blocks;
    const count_scale scale;
    std::vector<inflow> inflows;
    std::vector<bool> way_taken; /* For each old arc. */
    std::vector<wanted_arc> wishes;
};

} // namespace

std::vector<int64_t> infer_counts(const current_function &function, const pairing &pairs,
                                  const portable_function &profiled, count_scale scale,
                                  int64_t calls)
{
    std::vector<wanted_arc> wishes = wish_maker(function, pairs, profiled, scale).run(calls);
    if (!circulate(wishes, uint32_t(function.signatures.size()), scale.least,
                   steps_for_each_arc * wishes.size()))
        return {};
    std::vector<int64_t> counts(function.arcs.size());
    for (size_t i = 0; i < counts.size(); i++)
        counts[i] = wishes[i].count;
    return counts;
}

} // namespace arctally
