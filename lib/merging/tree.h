/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Writes a sum as a tree of .gcda files below a folder, for -o DIR.
 *
 * gcov reads a .gcda only beside its .gcno, so those are copied in too. Each file gets a receipt
 * for the runs of the sum, in case a merge in place comes to it later. */
#ifndef ARCTALLY_MERGING_TREE_H
#define ARCTALLY_MERGING_TREE_H

#include "merging/options.h"
#include "profile/profile.h"

/* Where an object's file goes. Malloc'ed. */
char *tree_path(const char *folder, const struct object *object);

/* All is on the disk when it returns. False, after a message, on failure. */
bool tree_write(const struct options *options, const struct profile *profile);

#endif
