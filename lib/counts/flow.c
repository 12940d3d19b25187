/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Peels the tree from its leaves: a node with one unknown arc gives that arc its surplus. */
#include "counts/flow.h"

struct node {
    uint64_t surplus;  /* In less out, over the known arcs. Wrapping keeps it exact. */
    uint32_t unknown;  /* How many arcs. */
    uint32_t last_arc; /* Their numbers combined by xor: the arc itself, once one is left. */
};

static void carry(struct node *from, struct node *to, int64_t count)
{
    from->surplus -= (uint64_t)count;
    to->surplus += (uint64_t)count;
}

/* Solves from this node inwards while it finds leaves. Returns the number of arcs solved. */
static uint32_t peel(const struct graph *graph, struct node *nodes, uint32_t block, int64_t *arcs)
{
    uint32_t solved = 0;
    for (; block != GRAPH_ENTRY && nodes[block].unknown == 1; solved++) {
        struct node *leaf = &nodes[block];
        uint32_t index = leaf->last_arc;
        uint32_t from = flow_node(graph->arcs[index].from), to = flow_node(graph->arcs[index].to);
        arcs[index] = (int64_t)(from == block ? leaf->surplus : 0 - leaf->surplus);
        carry(&nodes[from], &nodes[to], arcs[index]);
        leaf->unknown = 0;
        block = from == block ? to : from;
        nodes[block].unknown--;
        nodes[block].last_arc ^= index;
    }
    return solved;
}

bool flow_solve(const struct graph *graph, const int64_t *counters, struct flow *flow,
                struct scratch *scratch)
{
    flow->arcs = SCRATCH_ARRAY(scratch, int64_t, graph->arc_count);
    flow->blocks = SCRATCH_ARRAY(scratch, int64_t, graph->block_count);
    struct node *nodes = SCRATCH_ARRAY(scratch, struct node, graph->block_count);
    if (!flow->arcs || !flow->blocks || !nodes)
        return false;

    uint32_t unknown = 0;
    for (uint32_t i = 0; i < graph->arc_count; i++) {
        const struct graph_arc *arc = &graph->arcs[i];
        struct node *from = &nodes[flow_node(arc->from)], *to = &nodes[flow_node(arc->to)];
        if (arc->counted) {
            flow->arcs[i] = *counters++;
            carry(from, to, flow->arcs[i]);
            continue;
        }
        unknown++;
        from->unknown++;
        from->last_arc ^= i;
        to->unknown++;
        to->last_arc ^= i;
    }
    for (uint32_t block = 0; block < graph->block_count; block++)
        unknown -= peel(graph, nodes, block, flow->arcs);
    flow_sum_blocks(graph, flow);
    return unknown == 0;
}

void flow_sum_blocks(const struct graph *graph, struct flow *flow)
{
    for (uint32_t block = 0; block < graph->block_count; block++)
        flow->blocks[block] = 0;
    for (uint32_t i = 0; i < graph->arc_count; i++) {
        const struct graph_arc *arc = &graph->arcs[i];
        flow->blocks[arc->to] = count_add(flow->blocks[arc->to], flow->arcs[i]);
        if (arc->from == GRAPH_ENTRY)
            flow->blocks[GRAPH_ENTRY] = count_add(flow->blocks[GRAPH_ENTRY], flow->arcs[i]);
    }
}
