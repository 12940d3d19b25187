/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* A function's flow graph, exactly as GCC instrumented it, and as a .gcno describes it.
 *
 * Async-signal-safe. */
#ifndef ARCTALLY_FORMAT_GRAPH_H
#define ARCTALLY_FORMAT_GRAPH_H

#include "format/table.h"

enum { GRAPH_ENTRY, GRAPH_EXIT };

struct graph_arc {
    uint32_t from, to;
    bool counted; /* The nth such arc has the function's nth arc counter. The rest form a tree. */
    bool fake;    /* No real edge: stands for a call that does not return, or returns twice. */
};

struct graph {
    uint32_t block_count, arc_count;
    struct graph_arc *arcs; /* Sorted by `from`. */
    bool *ends_with_call;   /* For each block. GCC lets its fake arc to the exit be negative. */
    /* For each interval, pow2, top-N and indirect site, the block whose count is its total, or
     * GRAPH_ENTRY where that is not known. Null for the other kinds. */
    uint32_t *site_blocks[COUNTER_KINDS];
};

/* How many entries of `site_blocks[kind]` the function has, and the words that each stands for. */
uint32_t graph_site_count(const struct table_function *function, unsigned kind);
uint32_t graph_site_words(unsigned kind);

/* False if the function has no graph (a thunk, or an object from stock GCC), if it is damaged, or
 * if memory ran out. Block numbers and the number of counted arcs are checked. */
bool graph_read(const struct table_function *function, struct graph *graph,
                struct scratch *scratch);

void graph_write(struct writer *writer, const struct table_function *function,
                 const struct graph *graph);

#endif
