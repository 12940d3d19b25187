/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Collects the arc counts of a stretch by function, and hands over the part that balances. For
 * stretches.c. */
#ifndef ARCTALLY_PROFILE_STRETCH_ARCS_H
#define ARCTALLY_PROFILE_STRETCH_ARCS_H

#include "format/manifest.h"
#include "profile/stretch_visitor.h"

/* The caller fills in the first group, and zeroes the rest. Both scratches are heap_scratches. */
struct stretch_arcs {
    const struct manifest *manifest;
    struct tally *pending; /* For each object: derived, and not yet handed over. */
    struct scratch *scratch, *passing;

    struct replayed_function ***by_word; /* For each object, once it is needed: for each arc. */
    struct writer touched; /* Pointers to the entries of `by_word` whose counters have changed. */
    struct writer due;     /* Pointers to the functions that have counts to hand over. */
};

/* One of the arc counters in `pending` has changed. */
void stretch_arcs_touch(struct stretch_arcs *arcs, size_t object, uint32_t word);

/* No stretch follows the last, so its open paths are completed, as a killed run's are. */
void stretch_arcs_hand_over(struct stretch_arcs *arcs, const struct stretch_visitor *visitor,
                            bool is_last);

#endif
