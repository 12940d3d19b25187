/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the runs that went in on two ranks, as a copy of a spool does, or a .dpi that was made from
 * one. Each rank lists the files that it took, and rank 0 puts them all through one roster, as a
 * local merge would have. */
#ifndef ARCTALLY_MPI_CLAIMS_H
#define ARCTALLY_MPI_CLAIMS_H

#include "profile/census.h"
#include "profile/contents.h"
#include "profile/index.h"

/* Appends to a list. Two lists end to end are one list. */
void claims_add(struct writer *claims, unsigned rank, const struct contents *contents);

/* Writes down which files their ranks must leave out, and tells the census of any overlap. */
void claims_judge(struct span claims, struct writer *copies, struct census *census);

/* Adds the ids that this rank must leave out to a set of hashes. */
void claims_learn(struct span copies, unsigned rank, struct index *left_out);

#endif
