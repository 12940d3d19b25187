/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Sorts the inputs of a merge in place by their home: the folder that keeps their receipts.
 *
 * A .dyn in a spool has the spool for its home, under whichever of its names. Any other input has
 * the folder that it lies in. */
#ifndef ARCTALLY_MERGING_RECEIPT_DIRS_H
#define ARCTALLY_MERGING_RECEIPT_DIRS_H

#include "cli/operands.h"
#include "cli/words.h"

struct home {
    char *folder; /* Absolute, with no link in it. */
    struct operands operands;
    bool has_dyn;
};

/* Start with zeros. */
struct homes {
    struct home *items; /* Those with a .dyn first, so that a .dpi made from one can be told. */
    size_t count;
    struct words leftovers; /* What killed processes left half made, long ago. */
};

extern const char *const HOME_SUFFIXES[];

/* An input that cannot be found goes with some home, to be reported when it is read. If there is
 * none, a home with a null folder is made for it. */
void homes_find(struct homes *homes, const struct operands *operands);

void homes_free(struct homes *homes);

#endif
