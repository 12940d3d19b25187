/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the .gcno that names the functions of an object whose table does not. */
#ifndef ARCTALLY_MERGING_FIND_GCNO_H
#define ARCTALLY_MERGING_FIND_GCNO_H

#include "cli/operands.h"
#include "profile/object.h"

/* Looks beside the object's .gcda in each of the operands, and then where the compiler put it. The
 * file is read into the scratch. The result is empty if there is none. */
struct span find_gcno(const struct object *object, const struct operands *operands,
                      struct scratch *scratch);

#endif
