/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/segments.h"

#include "plugin/barriers.h"
#include "plugin/markers.h"
#include "plugin/trees.h"

namespace arctally {
namespace {

/* A counter that needs a block to itself needs a jump as well. */
const double own_block_cost = 1.5;

/* A cost of 0 means that an arc needs no instruction, so even the coldest code costs this much. */
const double least_frequency = 1e-9;

bool is_abnormal(edge way)
{
    return way->flags & (EDGE_ABNORMAL | EDGE_EH);
}

bool is_count(gimple *statement)
{
    return is_marker(statement) && !read_marker(statement).value;
}

class builder {
public:
    builder(function *owner, const tight_loops &tight, bool is_for_coverage)
        : fun(owner), loops(tight), for_coverage(is_for_coverage), frequency(owner),
          entrances(last_basic_block_for_fn(owner)), exits(entrances.size())
    {
    }

    segment_graph build()
    {
        basic_block block;
        FOR_EACH_BB_FN(block, fun)
            if (!bb_has_abnormal_pred(block) && !bb_has_eh_pred(block))
                entrances[block->index] = graph.node_count++;
        for (basic_block endless : endless_blocks(fun)) {
            entrances[endless->index] = outside;
            graph.always_returns = false;
        }
        FOR_EACH_BB_FN(block, fun)
            add_block(block);
        FOR_ALL_BB_FN(block, fun)
            for (edge way : block->succs)
                if (!is_abnormal(way) && way->dest->index != EXIT_BLOCK)
                    add_edge(way);
        return std::move(graph);
    }

private:
    void start_segment(basic_block block, gimple *after, uint32_t from, double cost)
    {
        graph.arcs.push_back({from, outside, cost, false, {}});
        graph.places.push_back({block, after, nullptr, loops.around(block), 0});
        called_since_stamp = false;
    }

    /* Makes a marker a target of the open segment. The first runs in a segment share one stamp, so
     * a call between two of them, which might start a third function, begins a new segment. */
    void add_count(gimple *statement, const marker &marked)
    {
        graph.counts.push_back(statement);
        const bool stamps = marked.what == operation::first_run;
        if (stamps && for_coverage) {
            add_lone_stamp(statement, marked);
            return;
        }
        if (stamps && called_since_stamp) {
            graph.arcs.back().to = graph.node_count;
            start_segment(gimple_bb(statement), statement, graph.node_count++,
                          graph.arcs.back().cost);
        }
        flow_arc &arc = graph.arcs.back();
        if (arc.targets.empty() || (stamps && !arc.stamped) || for_coverage)
            graph.places.back().after = statement;
        arc.stamped |= stamps;
        graph.places.back().first_runs += stamps;
        arc.targets.push_back(marked.counter);
    }

    /* An arc that is no part of the flow. The open segment stays the last arc. */
    void add_lone_stamp(gimple *statement, const marker &marked)
    {
        graph.arcs.insert(graph.arcs.end() - 1, {outside, outside, 1, true, {marked.counter}});
        graph.places.insert(graph.places.end() - 1,
                            {gimple_bb(statement), statement, nullptr, nullptr, 1});
    }

    double cost_of(basic_block block, const std::vector<gimple *> &statements) const
    {
        /* The loop optimisers work out how often a header ran, with no counter in the loop. */
        const tight_loop *loop = loops.around(block);
        if (loop && loop->header == block)
            return 0;
        const bool only_counts = single_pred_p(block) && !single_succ_p(single_pred(block)) &&
                                 single_succ_p(block) && !single_pred_p(single_succ(block)) &&
                                 std::all_of(statements.begin(), statements.end(), is_count);
        return std::max(frequency.of(block), least_frequency) * (only_counts ? own_block_cost : 1);
    }

    void add_block(basic_block block)
    {
        const std::vector<gimple *> statements = statements_of(block);
        const double cost = cost_of(block, statements);
        costs[block->index] = cost;
        bool leaves = has_abnormal_or_eh_outgoing_edge_p(block) ||
                      find_edge(block, EXIT_BLOCK_PTR_FOR_FN(fun));
        start_segment(block, nullptr, entrances[block->index], cost);
        for (gimple *statement : statements) {
            if (is_marker(statement)) {
                const marker marked = read_marker(statement);
                if (!marked.value)
                    add_count(statement, marked);
            } else if (is_barrier(fun, statement)) {
                graph.always_returns = false;
                if (statement == statements.back() && stmt_ends_bb_p(statement))
                    leaves = true;
                else
                    start_segment(block, statement, outside, cost);
            } else if (is_gimple_call(statement) && !gimple_call_internal_p(statement)) {
                called_since_stamp |= graph.arcs.back().stamped;
                /* The lines after a call have not run if the callee crashes. */
                if (for_coverage && !stmt_ends_bb_p(statement))
                    graph.places.back().after = statement;
            }
        }
        /* A block that ends in __builtin_unreachable is a dead end, and so known to count 0. */
        graph.arcs.back().to = exits[block->index] = leaves ? outside : graph.node_count++;
    }

    /* An edge that runs as often as a block beside it costs no less, so that the block is chosen.
     */
    void add_edge(edge way)
    {
        double cost = std::max(frequency.of(way), least_frequency);
        if (EDGE_CRITICAL_P(way))
            cost *= own_block_cost;
        if (single_succ_p(way->src))
            cost = std::max(cost, costs[way->src->index]);
        if (single_pred_p(way->dest))
            cost = std::max(cost, costs[way->dest->index]);
        const tight_loop *loop = loops.around(way->src);
        graph.arcs.push_back(
            {exits[way->src->index], entrances[way->dest->index], cost, false, {}});
        graph.places.push_back(
            {nullptr, nullptr, way, loop && way != loop->exit ? loop : nullptr, 0});
    }

    function *fun;
    const tight_loops &loops;
    const bool for_coverage;
    const frequencies frequency;
    std::vector<uint32_t> entrances, exits; /* The nodes of each block. */
    std::vector<double> costs = std::vector<double>(exits.size());
    segment_graph graph;
    bool called_since_stamp = false;
};

} // namespace

segment_graph find_segments(function *fun, const tight_loops &loops, bool for_coverage)
{
    return builder(fun, loops, for_coverage).build();
}

} // namespace arctally
