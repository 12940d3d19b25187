/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Which arcs of a function are known to have run, when its counts do not balance.
 *
 * Async-signal-safe. */
#ifndef ARCTALLY_COUNTS_EVIDENCE_H
#define ARCTALLY_COUNTS_EVIDENCE_H

#include "counts/flow.h"

/* For each arc: whether its count is positive, or every way from the entry to one that is passes
 * through it. Gives up on the second after looking at `work` arcs. Null if memory ran out. */
bool *find_proven_arcs(const struct graph *graph, const int64_t *counts, int64_t work,
                       struct scratch *scratch);

#endif
