/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Multiplies counts. Bit sets, first-run orders and the values at a top-N site stay as they are,
 * and results saturate. */
#ifndef ARCTALLY_PROFILE_SCALE_H
#define ARCTALLY_PROFILE_SCALE_H

#include "cli/number.h"
#include "profile/object.h"

/* The object is unpacked. As if its runs had been made `weight` times. */
void scale_by_weight(struct object *object, int64_t weight);

/* The number of runs stays. Rounding to the nearest can unbalance a function; where there is a
 * graph, that is repaired. */
void scale_by_ratio(struct object *object, struct ratio ratio, struct scratch *scratch);

#endif
