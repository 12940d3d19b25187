/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What an input still owes the .gcda files, given its receipt.
 *
 * A receipt lists what each object has delivered to each path, so an input that is remapped into a
 * second checkout is delivered there too. */
#ifndef ARCTALLY_DELIVERY_DIFFERENCE_H
#define ARCTALLY_DELIVERY_DIFFERENCE_H

#include "profile/contents.h"

/* Leaves only the objects that have something new, with only those counts, and makes
 * contents->note the receipt that will hold once they are delivered. `receipt` is empty for a new
 * input. False if it is damaged. */
bool subtract_delivered(struct contents *contents, struct span receipt, struct scratch *scratch);

#endif
