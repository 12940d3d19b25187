/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the runs that went in on two ranks, as a copy of a spool does, or a .dpi that was made from
 * one. Each rank lists the files that it took, and rank 0 chooses among them all, as a
 * local merge would have. */
#ifndef ARCTALLY_MPI_DUPLICATES_H
#define ARCTALLY_MPI_DUPLICATES_H

#include "profile/contents.h"
#include "profile/index.h"
#include "profile/input_stats.h"
#include "profile/seen_runs.h"

/* Appends to a list. Two lists end to end are one list. */
void duplicates_list_file(struct writer *claims, unsigned rank, const struct contents *contents);

/* Writes down which files their ranks must leave out, or puts a conflict in the stats. */
void duplicates_find(struct span claims, struct writer *copies, struct input_stats *stats);

/* Makes `seen` what it would be if one process had read all the files, so that a rank can take
 * their runs out of its .gcda files. */
void duplicates_list_runs(struct span claims, struct seen_runs *seen);

/* Adds the ids that this rank must leave out to a set of hashes. */
void duplicates_of_rank(struct span copies, unsigned rank, struct index *left_out);

#endif
