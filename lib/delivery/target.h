/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One .gcda that a merge in place adds to. Failures get a message.
 *
 * The file takes the merge's id in the same rename as the counts, so adding can be repeated. */
#ifndef ARCTALLY_DELIVERY_TARGET_H
#define ARCTALLY_DELIVERY_TARGET_H

#include "profile/profile.h"

struct delivery {
    uint64_t id;
    bool set_aside_damaged, verbose;

    size_t replaced; /* Files of an older build. */
    struct profile newer_builds;
    struct scratch scratch;
    struct sum_memory memory;
};

struct delivery delivery_start(uint64_t id, bool set_aside_damaged, bool verbose);
void delivery_end(struct delivery *delivery);

/* Whether the object's file can be added to. It may turn out to belong among the newer builds. */
bool target_check(struct delivery *delivery, const struct object *object);

/* Adds the counts and the id, unless the file has the id. */
bool target_add(struct delivery *delivery, const struct object *object);

/* Takes the id out again, once no merge can repeat the adding. */
bool target_unmark(struct delivery *delivery, const struct object *object);

#endif
