/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/coverage/line_visits.h"

#include <stdlib.h>

struct visit {
    uint32_t listed; /* How often the line lists this block. */
    bool starts_loop;

    /* The search that last reached the block, the arc by which it did, and the next to try. */
    uint32_t search, came_by, next;
};

static int target_order(const void *first, const void *second, void *arcs)
{
    const struct graph_arc *all = arcs;
    uint32_t a = all[*(const uint32_t *)first].to, b = all[*(const uint32_t *)second].to;
    return (a > b) - (a < b);
}

static void sort_arcs(struct solved_graph *solved)
{
    const struct graph *graph = solved->graph;
    for (uint32_t block = 0, end = 0; block < graph->block_count; block++) {
        uint32_t first = end;
        bool is_sorted = true;
        for (; end < graph->arc_count && graph->arcs[end].from == block; end++) {
            solved->sorted_arcs[end] = end;
            is_sorted &= end == first || graph->arcs[end].fake ||
                         graph->arcs[end - 1].to <= graph->arcs[end].to;
        }
        if (!is_sorted)
            qsort_r(solved->sorted_arcs + first, end - first, sizeof first, target_order,
                    graph->arcs);
        solved->first_arc[block + 1] = end;
    }
}

bool solve_graph(struct solved_graph *solved, const struct graph *graph, const int64_t *counters,
                 struct scratch *scratch)
{
    *solved = (struct solved_graph){
        .graph = graph,
        .first_arc = SCRATCH_ARRAY(scratch, uint32_t, graph->block_count + (size_t)1),
        .sorted_arcs = SCRATCH_ARRAY(scratch, uint32_t, graph->arc_count),
        .visits = SCRATCH_ARRAY(scratch, struct visit, graph->block_count),
        .unspent = SCRATCH_ARRAY(scratch, int64_t, graph->arc_count),
    };
    sort_arcs(solved);
    if (counters)
        return flow_solve(graph, counters, &solved->flow, scratch);
    solved->flow.arcs = SCRATCH_ARRAY(scratch, int64_t, graph->arc_count);
    solved->flow.blocks = SCRATCH_ARRAY(scratch, int64_t, graph->block_count);
    return true;
}

/* Takes the least count of a loop off all its arcs, and returns it. `last` closes the loop. */
static int64_t spend_loop(struct solved_graph *solved, uint32_t start, uint32_t last)
{
    const struct graph_arc *arcs = solved->graph->arcs;
    int64_t least = solved->unspent[last];
    for (uint32_t arc = last; arcs[arc].from != start;) {
        arc = solved->visits[arcs[arc].from].came_by;
        least = solved->unspent[arc] < least ? solved->unspent[arc] : least;
    }
    for (uint32_t arc = last;; arc = solved->visits[arcs[arc].from].came_by) {
        solved->unspent[arc] -= least;
        if (arcs[arc].from == start)
            return least;
    }
}

/* Searches depth first for a way back to `start` through the line's later blocks. Returns how many
 * turns that loop has left, or 0 if there is none. */
static int64_t take_one_loop(struct solved_graph *solved, uint32_t start, uint32_t search)
{
    const struct graph_arc *arcs = solved->graph->arcs;
    solved->visits[start].next = solved->first_arc[start];
    for (uint32_t block = start;;) {
        struct visit *here = &solved->visits[block];
        if (here->next == solved->first_arc[block + 1]) {
            if (block == start)
                return 0;
            block = arcs[here->came_by].from;
            continue;
        }
        uint32_t arc = solved->sorted_arcs[here->next++], to = arcs[arc].to;
        struct visit *there = &solved->visits[to];
        if (to < start || !there->listed || solved->unspent[arc] <= 0)
            continue;
        if (to == start)
            return spend_loop(solved, start, arc);
        if (there->search != search) {
            there->search = search;
            there->came_by = arc;
            there->next = solved->first_arc[to];
            block = to;
        }
    }
}

/* The counts of the block's arcs that stay on the line. */
static int64_t flow_within(struct solved_graph *solved, uint32_t block)
{
    uint64_t sum = 0;
    for (uint32_t arc = solved->first_arc[block]; arc < solved->first_arc[block + 1]; arc++) {
        uint32_t to = solved->graph->arcs[arc].to;
        solved->unspent[arc] = solved->flow.arcs[arc];
        sum += solved->visits[to].listed * (uint64_t)solved->flow.arcs[arc];
        if (to <= block && solved->visits[to].listed && solved->flow.arcs[arc] > 0)
            solved->visits[to].starts_loop = true;
    }
    return (int64_t)sum;
}

int64_t line_visits(struct solved_graph *solved, const uint32_t *blocks, uint32_t count)
{
    /* A block that leads to itself turns as often as that arc would be taken off. */
    if (count == 1)
        return solved->flow.blocks[*blocks];

    for (uint32_t i = 0; i < count; i++)
        solved->visits[blocks[i]].listed++;
    uint64_t entries = 0; /* Wrapping keeps it exact. */
    for (uint32_t i = 0; i < count; i++) {
        entries += (uint64_t)solved->flow.blocks[blocks[i]];
        if (i == 0 || blocks[i] != blocks[i - 1])
            entries -= (uint64_t)flow_within(solved, blocks[i]);
    }
    int64_t visits = (int64_t)entries;
    for (uint32_t i = 0, search = 0; i < count; i++)
        for (int64_t turns = solved->visits[blocks[i]].starts_loop; turns;)
            visits = count_add(visits, turns = take_one_loop(solved, blocks[i], ++search));
    for (uint32_t i = 0; i < count; i++)
        solved->visits[blocks[i]] = (struct visit){0};
    return visits;
}
