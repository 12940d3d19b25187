/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Tells whether a merge in place has anything to do, for warnings. */
#ifndef ARCTALLY_DELIVERY_UNDELIVERED_H
#define ARCTALLY_DELIVERY_UNDELIVERED_H

#include <stdbool.h>

/* Whether a spool has runs that the .gcda files lack. It looks at the latest files, and at a sample
 * of the objects whose folders exist, so that it is quick enough for every compilation. It takes no
 * lock, writes nothing and prints nothing. */
bool spool_has_undelivered(const char *spool);

#endif
