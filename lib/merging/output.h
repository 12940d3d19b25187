/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A merge with -o: from the sum of the inputs to a .dpi, or to a tree of .gcda files.
 *
 *     struct load load = output_prepare(&options);
 *     load_run(&load);
 *     status = output_finish(&options, &load);
 */
#ifndef ARCTALLY_MERGING_OUTPUT_H
#define ARCTALLY_MERGING_OUTPUT_H

#include "merging/options.h"
#include "profile/load.h"

struct load output_prepare(const struct options *options);

/* Whether the output may be written. Says why not. */
bool output_check(const struct options *options, const struct load *load);

/* Judges the stats, excludes and scales, writes, and closes with the summary. Returns the exit
 * status. */
int output_finish(const struct options *options, struct load *load);

#endif
