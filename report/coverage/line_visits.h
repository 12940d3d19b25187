/* SPDX-License-Identifier: GPL-3.0-or-later */
/* How often a line ran, as gcov defines it: how often control came to its blocks from elsewhere,
 * and how often it went round a loop that lies wholly on the line. */
#ifndef ARCTALLY_REPORT_COVERAGE_LINE_VISITS_H
#define ARCTALLY_REPORT_COVERAGE_LINE_VISITS_H

#include "counts/flow.h"

/* A function's graph with its counts. All of it lives in a scratch. */
struct solved_graph {
    const struct graph *graph;
    struct flow flow;
    uint32_t *first_arc;   /* For each block, and one more: where its arcs start. */
    uint32_t *sorted_arcs; /* Each block's arcs, in the order of the blocks that they lead to. */

    struct visit *visits; /* Working memory, for each block and each arc. */
    int64_t *unspent;
};

/* Null `counters` are all zero. False if the graph has no solution. */
bool solve_graph(struct solved_graph *solved, const struct graph *graph, const int64_t *counters,
                 struct scratch *scratch);

/* `blocks` are those that end on the line, in ascending order. gcov lists a block twice if it ends
 * there twice, and counts what enters it twice. */
int64_t line_visits(struct solved_graph *solved, const uint32_t *blocks, uint32_t count);

#endif
