/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A merge with -o, on all ranks.
 *
 * Each rank sums its share as a local merge would, and the sums are added up a tree. Two things
 * show only at the root: that one rank's files are of an older build than another's, and that a run
 * went in on two ranks. Then the ranks are told, and read again. Only rank 0 writes, and only once
 * it has heard from all. */
#ifndef ARCTALLY_MPI_REDUCE_H
#define ARCTALLY_MPI_REDUCE_H

#include "merging/options.h"
#include "mpi/share.h"

/* On rank 0, returns the exit status. */
int reduce_to_output(struct world world, const struct options *options, const struct share *shares);

#endif
