/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/place.h"

#include "plugin/barriers.h"
#include "plugin/first_runs.h"
#include "plugin/handover.h"
#include "plugin/lower.h"
#include "plugin/markers.h"
#include "plugin/segments.h"
#include "plugin/trees.h"
#include "plugin/unit.h"

namespace arctally {
namespace {

/* More than this many would take the registers that the loop needs. */
const unsigned most_accumulators = 3;

struct marker_summary {
    bool any = false;
    unsigned styles = 0;
};

marker_summary summarise_markers(function *fun)
{
    marker_summary summary;
    for (const gimple *statement : statements_of(fun))
        if (is_marker(statement))
            summary = {true, summary.styles | read_marker(statement).style};
    return summary;
}

/* What goes on an edge waits for gsi_commit_edge_inserts. */
void insert_at(const arc_place &place, gimple *statement)
{
    if (!place.block) {
        gsi_insert_on_edge(place.way, statement);
    } else if (place.after) {
        gimple_stmt_iterator at = gsi_for_stmt(place.after);
        gsi_insert_after(&at, statement, GSI_NEW_STMT);
    } else {
        gimple_stmt_iterator at = gsi_after_labels(place.block);
        gsi_insert_before(&at, statement, GSI_NEW_STMT);
    }
}

/* Returns the placeholder, on the loop's exit, for adding `sum` to memory. */
gimple *accumulate(const arc_place &place, tree sum)
{
    gsi_insert_on_edge(place.loop->entry, gimple_build_assign(sum, build_zero_cst(TREE_TYPE(sum))));
    insert_at(place, gimple_build_assign(sum, PLUS_EXPR, sum, build_one_cst(TREE_TYPE(sum))));
    gimple *placeholder = gimple_build_nop();
    gsi_insert_on_edge(place.loop->exit, placeholder);
    return placeholder;
}

struct loop_chords {
    unsigned all = 0, stamped = 0;
};

/* Stamps that waited for the exit would lose their order, if a loop had several. */
bool should_accumulate(const flow_arc &arc, const loop_chords &in_loop)
{
    if (arc.stamped && in_loop.stamped > 1)
        return false;
    return arc.cost == 0 || (in_loop.all <= most_accumulators && in_loop.stamped <= 1);
}

chord_updates place_chords(const segment_graph &graph, bool for_coverage)
{
    const flow_plan plan =
        (for_coverage ? plan_lower_bounds : plan_counters)(graph.node_count, graph.arcs);
    const std::vector<uint32_t> words = current_unit().layout.add_routine(graph.arcs, plan);
    std::unordered_map<const tight_loop *, loop_chords> in_loops;
    for (const flow_plan::link &chord : plan.chords) {
        loop_chords &in_loop = in_loops[graph.places[chord.arc].loop];
        in_loop.all++;
        in_loop.stamped += graph.arcs[chord.arc].stamped;
    }

    chord_updates updates;
    for (size_t i = 0; i < plan.chords.size(); i++) {
        const flow_arc &arc = graph.arcs[plan.chords[i].arc];
        const arc_place &place = graph.places[plan.chords[i].arc];
        if (place.loop && should_accumulate(arc, in_loops[place.loop])) {
            tree sum = create_tmp_reg(uint64_type_node, "count");
            updates[accumulate(place, sum)] = {words[i], place.first_runs, sum};
        } else {
            gimple *placeholder = gimple_build_nop();
            insert_at(place, placeholder);
            updates[placeholder] = {words[i], place.first_runs, build_one_cst(uint64_type_node)};
        }
    }
    return updates;
}

} // namespace

bool place_counters(function *fun, bool before_loop_optimisers)
{
    const marker_summary markers = summarise_markers(fun);
    if (!markers.any) {
        if (calls_awaiting_shard(fun).empty())
            return false;
        lower_function(fun, {}, false);
        return true;
    }
    drop_repeated_first_runs(fun);
    const bool for_coverage = markers.styles & style_coverage;
    const tight_loops loops(fun, before_loop_optimisers && !for_coverage);
    const segment_graph graph = find_segments(fun, loops, for_coverage);
    if (graph.always_returns && !(for_coverage && has_loops(fun)))
        note_always_returns(fun);
    const chord_updates updates = place_chords(graph, for_coverage);
    for (gimple *count : graph.counts)
        remove_statement(count);
    gsi_commit_edge_inserts();
    lower_function(fun, updates, markers.styles & style_avoids_gs);
    return true;
}

} // namespace arctally
