/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* The count of every arc and block of a function, from its arc counters, as GCC solves them.
 *
 * Async-signal-safe. */
#ifndef ARCTALLY_COUNTS_FLOW_H
#define ARCTALLY_COUNTS_FLOW_H

#include "format/graph.h"

struct flow {
    int64_t *arcs;   /* For each arc of the graph. Counts saturate. */
    int64_t *blocks; /* What enters each block; for the entry, what leaves it. */
};

/* `counters` are the function's arc counters. False if memory ran out, or if the arcs without a
 * counter do not form a tree. Takes time in proportion to the graph. */
bool flow_solve(const struct graph *graph, const int64_t *counters, struct flow *flow,
                struct scratch *scratch);

/* Sets flow->blocks again, after flow->arcs have changed. */
void flow_sum_blocks(const struct graph *graph, struct flow *flow);

/* What leaves by the exit comes back by the entry, so that the two are one node. */
static inline uint32_t flow_node(uint32_t block)
{
    return block == GRAPH_EXIT ? GRAPH_ENTRY : block;
}

/* A call may return more often than it was made, as fork and setjmp do. */
static inline bool flow_may_be_negative(const struct graph *graph, const struct graph_arc *arc)
{
    return arc->fake && arc->to == GRAPH_EXIT && graph->ends_with_call[arc->from];
}

#endif
