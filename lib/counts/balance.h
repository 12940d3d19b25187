/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Removes the negative counts from a function's flow, for repair.h.
 *
 * Raising them to zero leaves some blocks with a surplus, and others with a lack. Each surplus is
 * sent to the nearest lack: counts rise on the arcs that it follows, and fall on those that it runs
 * against. So the pieces of one open path join up into one whole path. Async-signal-safe. */
#ifndef ARCTALLY_COUNTS_BALANCE_H
#define ARCTALLY_COUNTS_BALANCE_H

#include "counts/flow.h"

enum balance_rule {
    /* Counts may rise, but only on arcs that are known to have run. A loop that has run but was
     * never entered gets a way in and out, if there is such a way. */
    BALANCE_PROVEN,
    /* The same, unless a function whose loop has run would then have no call at all. GCC would
     * optimise it for size, so it gets one by any way. */
    BALANCE_FOR_OPTIMISER,
    BALANCE_TRIM, /* Counts only move towards zero. */
};

/* Changes the flow only if it must. Counts that no run could have made, and that would take time
 * out of proportion to the graph, all become zero. False when memory has run out. */
bool balance_flow(const struct graph *graph, struct flow *flow, enum balance_rule rule,
                  struct scratch *scratch);

#endif
