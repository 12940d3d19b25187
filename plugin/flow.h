/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Chooses the arcs of a flow graph to count, so that all those with targets can be derived.
 *
 * Flow is conserved at every node. The counts on a spanning tree follow from those on the other
 * arcs, its chords; so the costliest arcs go in the tree. This knows nothing of GCC. */
#ifndef ARCTALLY_PLUGIN_FLOW_H
#define ARCTALLY_PLUGIN_FLOW_H

#include <cstdint>
#include <vector>

namespace arctally {

/* A word of an object's tally. */
struct gcc_counter {
    uint64_t object;
    uint32_t word;
};

/* The node for all that is beyond the function: its callers, and wherever a barrier leads. */
const uint32_t outside = 0;

struct flow_arc {
    uint32_t from, to;
    double cost;  /* Of counting it. */
    bool stamped; /* It must be counted, to learn when it first ran. */
    std::vector<gcc_counter> targets;
};

/* The graph that is left when the tree's arcs with no targets are shrunk to nothing. */
struct flow_plan {
    struct link {
        uint32_t arc;      /* In the original graph. */
        uint32_t from, to; /* In this one. */
    };
    std::vector<link> chords;
    std::vector<link> tree; /* The nth joins node n + 1 to a lower one. */
    double cost = 0;
};

/* Among arcs that cost the same, the earlier is counted. */
flow_plan plan_counters(uint32_t node_count, const std::vector<flow_arc> &arcs);

/* With that plan, a thread that is stopped in mid-function may seem to have gone on. With this one
 * no count is ever too high, provided that each stamped arc ends outside. */
flow_plan plan_lower_bounds(uint32_t node_count, const std::vector<flow_arc> &arcs);

} // namespace arctally

#endif
