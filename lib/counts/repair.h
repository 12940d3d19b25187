/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Makes a tally one that GCC accepts.
 *
 * A thread that was stopped inside a function has entered a block without leaving it, so some arc
 * may come out negative, and a value site's total may differ from its block's count. GCC refuses
 * both. A tally that needs no repair is left exactly as it is.
 *
 * Whoever writes a growing tally more than once writes trim(complete(now) - written) each time.
 * The error then stays that of one snapshot, since what is trimmed is offered again.
 *
 * Tallies are normal and of the table's shape, and need not be trusted. These return false when
 * memory has run out, and leave nothing in the scratch. Async-signal-safe. */
#ifndef ARCTALLY_COUNTS_REPAIR_H
#define ARCTALLY_COUNTS_REPAIR_H

#include "counts/combine.h"
#include "format/table.h"

/* For the counts of whole runs: leads each open path to an exit through code that has run, or else
 * takes it back to its last call. */
bool repair_complete(const struct table *table, struct tally *tally, struct scratch *scratch);

/* For a difference of two tallies: keeps a part that is balanced and not negative. No arc's count
 * is raised above zero. */
bool repair_trim(const struct table *table, struct tally *tally, struct scratch *scratch);

#endif
