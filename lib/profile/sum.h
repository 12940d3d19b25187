/* SPDX-License-Identifier: GPL-3.0-or-later */
/* An object that owns its memory, and that others of the same build are added to.
 *
 * Top-N values are kept as an exact union, which may grow with every input. So that adding costs
 * no more than the input is long, only the first `sorted_values` are in order; new ones wait behind
 * them until there are many. */
#ifndef ARCTALLY_PROFILE_SUM_H
#define ARCTALLY_PROFILE_SUM_H

#include "profile/object.h"

struct sum_memory {
    struct scratch lasting; /* Holds tables and words. The values are malloc'ed. */
    struct scratch passing;
};

struct object sum_start(const struct object *object, struct sum_memory *memory);

/* The sum takes the fuller table, and the newer stamp. `from` may be another sum. */
void sum_add(struct object *sum, const struct object *from, struct sum_memory *memory);

/* Makes the tally normal. */
void sum_settle(struct object *sum);

void sum_free(struct object *sum);

#endif
