/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "counts/evidence.h"

#define NO_ARC UINT32_MAX

struct search {
    const struct graph *graph;
    const int64_t *counts;
    uint32_t *first_arc; /* For each block. */
    uint32_t *pending;
    bool *reached;
};

/* Whether the entry leads to every positive arc, by any arcs but `banned`, or by positive ones. */
static bool reaches_all(const struct search *search, uint32_t banned, bool only_positive)
{
    const struct graph *graph = search->graph;
    for (uint32_t block = 0; block < graph->block_count; block++)
        search->reached[block] = block == GRAPH_ENTRY;
    search->pending[0] = GRAPH_ENTRY;
    for (size_t count = 1; count > 0;) {
        uint32_t block = search->pending[--count];
        for (uint32_t i = search->first_arc[block];
             i < graph->arc_count && graph->arcs[i].from == block; i++) {
            uint32_t to = graph->arcs[i].to;
            if (i == banned || search->reached[to] || (only_positive && search->counts[i] <= 0))
                continue;
            search->reached[to] = true;
            search->pending[count++] = to;
        }
    }
    for (uint32_t i = 0; i < graph->arc_count; i++)
        if (search->counts[i] > 0 && !search->reached[graph->arcs[i].from])
            return false;
    return true;
}

bool *find_proven_arcs(const struct graph *graph, const int64_t *counts, int64_t work,
                       struct scratch *scratch)
{
    bool *proven = SCRATCH_ARRAY(scratch, bool, graph->arc_count);
    struct search search = {
        .graph = graph,
        .counts = counts,
        .first_arc = SCRATCH_ARRAY(scratch, uint32_t, graph->block_count),
        .pending = SCRATCH_ARRAY(scratch, uint32_t, graph->block_count),
        .reached = SCRATCH_ARRAY(scratch, bool, graph->block_count),
    };
    if (!proven || !search.first_arc || !search.pending || !search.reached)
        return NULL;
    for (uint32_t i = graph->arc_count; i-- > 0;) {
        search.first_arc[graph->arcs[i].from] = i;
        proven[i] = counts[i] > 0;
    }
    if (reaches_all(&search, NO_ARC, true) || !reaches_all(&search, NO_ARC, false))
        return proven;
    int64_t each = (int64_t)graph->arc_count + graph->block_count;
    for (uint32_t i = 0; i < graph->arc_count && work > 0; i++) {
        if (!proven[i]) {
            proven[i] = !reaches_all(&search, i, false);
            work -= each;
        }
    }
    return proven;
}
