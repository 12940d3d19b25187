/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A function as a flow graph for flow.h. Its arcs are the edges, and the segments: the runs of
 * statements between barriers. */
#ifndef ARCTALLY_PLUGIN_SEGMENTS_H
#define ARCTALLY_PLUGIN_SEGMENTS_H

#include "plugin/costs.h"
#include "plugin/flow.h"

namespace arctally {

/* Where a counter for an arc would go. */
struct arc_place {
    basic_block block; /* Null for an edge. */
    gimple *after;     /* Null for the start of the block. */
    edge way;
    const tight_loop *loop;
    uint32_t first_runs; /* Among its targets. */
};

struct segment_graph {
    uint32_t node_count = outside + 1;
    std::vector<flow_arc> arcs;
    std::vector<arc_place> places;
    std::vector<gimple *> counts; /* The markers that have become targets. */
    bool always_returns = true;
};

/* `for_coverage` prepares the graph for plan_lower_bounds. */
segment_graph find_segments(function *fun, const tight_loops &loops, bool for_coverage);

} // namespace arctally

#endif
