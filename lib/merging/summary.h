/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The last words of a merge: one line on stderr, and JSON on stdout if that was asked for. */
#ifndef ARCTALLY_MERGING_SUMMARY_H
#define ARCTALLY_MERGING_SUMMARY_H

#include "merging/options.h"
#include "profile/input_stats.h"

/* `objects` is how many were written or added to. Returns the exit status. */
int summary_close(const struct options *options, const struct input_stats *stats, size_t objects,
                  bool done);

#endif
