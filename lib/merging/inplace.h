/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A merge with no -o: adds what is new in the inputs to the .gcda files that they name. */
#ifndef ARCTALLY_MERGING_INPLACE_H
#define ARCTALLY_MERGING_INPLACE_H

#include "merging/options.h"

/* Returns the exit status. */
int inplace_merge(const struct options *options);

#endif
