/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Notices a compaction of a spool while the ranks read it.
 *
 * A compaction moves runs from one rank's share to another's, so both could miss them. The inputs
 * may be read-only, and so are not locked: one rank looks at each spool's lock, before and after.
 * Every rank calls both functions. */
#ifndef ARCTALLY_MPI_COMPACTION_WATCH_H
#define ARCTALLY_MPI_COMPACTION_WATCH_H

#include "mpi/share.h"

/* Returns what to pass to the other. */
uint64_t compaction_watch_begin(const struct operands *operands, const struct share *shares);

/* False, after a message from rank 0, if a compaction was at work in between. */
bool compaction_watch_end(struct world world, const struct operands *operands,
                          const struct share *shares, uint64_t before);

#endif
