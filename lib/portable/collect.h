/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Turns the objects of one build into the functions of a portable profile. */
#ifndef ARCTALLY_PORTABLE_COLLECT_H
#define ARCTALLY_PORTABLE_COLLECT_H

#include "portable/sum.h"
#include "profile/object.h"

/* `find` reads an object's .gcno into the scratch, or gives an empty span. */
struct gcno_finder {
    struct span (*find)(const struct object *object, const void *context, struct scratch *scratch);
    const void *context;
};

/* Fills an empty sum, and settles it. The sum points to nothing of the objects', but it unpacks
 * them. A table from stock GCC or from a coverage build has no names, so those come from `finder`,
 * which may be null. An object that still has none is left out: the result is how many were, and
 * `nameless` gets the first. */
size_t portable_collect(struct portable_sum *sum, struct object *objects, size_t count,
                        const struct gcno_finder *finder, const struct object **nameless);

/* A hash of the base name of the object's source. */
uint64_t portable_source_hash(const struct object *object);

#endif
