/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which rank reads which file.
 *
 * The ranks that find the same folder or file under an operand divide it, and a rank that finds one
 * of its own reads all of that. So a shared spool, a spool on each node, and any mixture need no
 * option. Nothing is written to find out. */
#ifndef ARCTALLY_MPI_SHARE_H
#define ARCTALLY_MPI_SHARE_H

#include "cli/walk.h"
#include "mpi/world.h"

/* This rank is number `place` of the `ranks` that divide an operand. With 0 ranks it has no part.
 */
struct share {
    unsigned place, ranks;
    bool is_absent; /* There is no such file here, and so nothing to divide. */
    uint64_t key;   /* The same on all those ranks. */
};

/* One for each operand, malloc'ed. Every rank calls it. */
struct share *shares_agree(struct world world, const struct operands *operands);

bool share_includes(struct share share, const struct walk_entry *entry);

#endif
