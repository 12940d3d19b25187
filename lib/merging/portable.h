/* SPDX-License-Identifier: GPL-3.0-or-later */
/* arctally-merge --portable: makes the profile that a project commits. */
#ifndef ARCTALLY_MERGING_PORTABLE_H
#define ARCTALLY_MERGING_PORTABLE_H

#include "merging/options.h"
#include "profile/load.h"

/* Each folder and each .dpi is read by itself, so that they may be of different releases. Returns
 * the exit status. */
int portable_merge(const struct options *options);

/* The same for inputs that the caller has loaded as one. */
int portable_merge_loaded(const struct options *options, struct load *load);

#endif
