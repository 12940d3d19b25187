/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Tells from an object's .gcno, if it has one, that its source has changed since it ran. */
#ifndef ARCTALLY_DELIVERY_RECOMPILED_H
#define ARCTALLY_DELIVERY_RECOMPILED_H

#include "profile/object.h"

/* Whether the .gcno beside the object's .gcda is of a later compilation, and gives one of its
 * functions other checksums. `successor` is then a build that outdates this one and no newer. */
bool was_recompiled(const struct object *object, struct object *successor, struct scratch *scratch);

#endif
