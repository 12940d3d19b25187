/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Completes the replacing of a tree of .gcda files. */
#ifndef ARCTALLY_MERGING_PRUNE_H
#define ARCTALLY_MERGING_PRUNE_H

#include "cli/operands.h"
#include "profile/profile.h"

/* Removes the .gcda files below `folder` that are no part of the profile just written there. It
 * does so only if the folder holds nothing but .gcda and .gcno files, and none of the inputs: a
 * build tree is more than one profile. False, after a message, if one cannot be removed. */
bool prune(const char *folder, const struct profile *profile, const struct operands *inputs);

#endif
