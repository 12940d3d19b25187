/* SPDX-License-Identifier: GPL-3.0-or-later */
/* When -o DIR replaces a tree of .gcda files, removes what is left of the old one. */
#ifndef ARCTALLY_MERGING_PRUNE_H
#define ARCTALLY_MERGING_PRUNE_H

#include "cli/operands.h"
#include "profile/profile.h"

/* Whether the folder holds nothing but .gcda and .gcno files, and none of the inputs. Only such a
 * folder is pruned, since a build tree holds more than one profile. */
bool holds_only_a_profile(const char *folder, const struct operands *inputs);

/* Removes the .gcda files below `folder` that are no part of the profile just written there. False,
 * after a message, if one cannot be removed. */
bool prune(const char *folder, const struct profile *profile);

#endif
