/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Removes from a spool what no run needs: unused manifests, and files that were left half made. */
#ifndef ARCTALLY_MERGE_SPOOL_LITTER_H
#define ARCTALLY_MERGE_SPOOL_LITTER_H

#include "profile/index.h"

/* A new manifest with no run may be that of a process that is just starting. So it stays, unless
 * its id is in the set `had_runs`. Returns how many manifests were removed. */
size_t spool_remove_litter(const char *spool, const struct index *had_runs);

#endif
