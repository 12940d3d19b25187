/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The options of Intel's profmerge, which have one dash, and its defaults. */
#ifndef ARCTALLY_MERGING_PROFMERGE_H
#define ARCTALLY_MERGING_PROFMERGE_H

#include "merging/options.h"

/* Start with zeros. */
struct profmerge {
    bool was_used, wants_files;
    const char *folder, *old_source, *new_source;
};

enum profmerge_result { PROFMERGE_OTHER, PROFMERGE_TAKEN, PROFMERGE_MISUSED };

/* If argv[*next] is such an option, moves past it and its value. Misuse gets a message. */
enum profmerge_result profmerge_parse(struct profmerge *profmerge, struct options *options,
                                      char **argv, int *next);

/* Fills in the input and the output, if they are left to profmerge's defaults. False, after a
 * message, for wrong usage. */
bool profmerge_finish(const struct profmerge *profmerge, struct options *options, bool has_inputs);

#endif
