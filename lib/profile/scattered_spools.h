/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the other spools that one relative ARCTALLY_DIR has made, when a test driver such as ctest
 * starts each program in a folder of its own. */
#ifndef ARCTALLY_PROFILE_SCATTERED_SPOOLS_H
#define ARCTALLY_PROFILE_SCATTERED_SPOOLS_H

#include "cli/operands.h"
#include "cli/words.h"

/* The spools in and around the build tree of this .gcda that have the base name `name`, and counts
 * for that tree. The paths are absolute, free of links, and sorted. The search is bounded, so in a
 * huge tree it may miss some. */
struct words spools_of_build_tree(const char *gcda_path, const char *name);

/* Warns if an operand is such a spool, and another is not among the operands; or if the only
 * operand is missing, and spools of its name lie below the current folder. */
void warn_of_scattered_spools(const struct operands *operands);

#endif
