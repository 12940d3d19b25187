/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A .dpi lists its runs once for all its objects, though a run of another program, or of an older
 * build, has no counts for some of them. Such a run is foreign to that object, and can make two
 * sums seem to overlap in part when they do not. This finds such runs, where that can be proved. */
#ifndef ARCTALLY_DELIVERY_FOREIGN_RUNS_H
#define ARCTALLY_DELIVERY_FOREIGN_RUNS_H

#include "profile/index.h"
#include "profile/run_cover.h"

/* Shortens the sets of one object. `processes` has, for each set, how many processes its counts are
 * of. `inputs_by_run` leads from a run's id to each input that has it, with the object or not. The
 * new lists are in the heap_scratch. */
void strike_foreign_runs(struct run_set *sets, const int64_t *processes, size_t count,
                         const struct index *inputs_by_run, struct scratch *scratch);

#endif
