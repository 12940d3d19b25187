/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Turns the objects of one build into the functions of a portable profile. */
#ifndef ARCTALLY_PORTABLE_COLLECT_H
#define ARCTALLY_PORTABLE_COLLECT_H

#include "portable/sum.h"
#include "profile/object.h"

/* Fills an empty sum, and settles it. The sum points to nothing of the objects', but it unpacks
 * them. An object whose table has no names, as that of one from stock GCC, is left out: the result
 * is how many were, and `nameless` gets the first. */
size_t portable_collect(struct portable_sum *sum, struct object *objects, size_t count,
                        const struct object **nameless);

/* A hash of the base name of the object's source. */
uint64_t portable_source_hash(const struct object *object);

#endif
