/* SPDX-License-Identifier: GPL-3.0-or-later */
/* arctally-merge --compact: finds the spools among the operands, compacts each under its lock, and
 * says what that gained. */
#ifndef ARCTALLY_MERGE_COMPACT_H
#define ARCTALLY_MERGE_COMPACT_H

#include "merging/options.h"

/* Returns the exit status. */
int compact(const struct options *options);

#endif
