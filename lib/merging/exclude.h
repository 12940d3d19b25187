/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Sets the counts of chosen functions to zero. */
#ifndef ARCTALLY_MERGING_EXCLUDE_H
#define ARCTALLY_MERGING_EXCLUDE_H

#include "cli/operands.h"
#include "cli/words.h"
#include "profile/profile.h"

/* Shell patterns. One for files is tried on a source's path and on each tail of it. */
struct exclusion {
    struct words functions, files;
};

/* An object with no names of its own gets them from its .gcno, which is looked for where the .gcda
 * belongs, and beside the operands. Says which patterns matched nothing. */
void exclude(struct profile *profile, const struct exclusion *exclusion,
             const struct operands *operands);

#endif
