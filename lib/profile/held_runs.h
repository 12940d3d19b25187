/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A .gcda as an input of a sum: which runs it holds, and what to do if other inputs have them too.
 *
 * A build folder often has its spool inside it, and after a merge in place both hold the same runs.
 * The file's receipts say which, and with what counts, so those can be taken out again. */
#ifndef ARCTALLY_PROFILE_HELD_RUNS_H
#define ARCTALLY_PROFILE_HELD_RUNS_H

#include "profile/seen_runs.h"

/* Takes the runs that `seen` has added out of the file's object, and lists the others in its row.
 * With a null `seen` it only lists them. What cannot be taken out becomes a conflict in `seen`.
 * Returns false if nothing is left of the file. The scratch is a heap_scratch. */
bool held_runs_settle(struct contents *gcda, struct seen_runs *seen, struct scratch *scratch);

#endif
