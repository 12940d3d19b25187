/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the command line asks of a merge. */
#ifndef ARCTALLY_MERGING_OPTIONS_H
#define ARCTALLY_MERGING_OPTIONS_H

#include "merging/exclude.h"
#include "profile/policy.h"

/* Start with zeros, but for `examples`. */
struct options {
    const char *examples; /* The command's own lines of --help. */
    struct policy policy;
    struct operands operands;
    char *output; /* Null for a merge in place. */
    bool output_is_dpi, portable, keep_labels;
    bool compact, all_ended, drop_missing;

    struct exclusion exclusion;
    struct ratio scale; /* A denominator of 0 means none. */
    int64_t normalise;  /* What the largest count is to become, or 0. */

    bool as_profmerge;   /* Folders yield only .dyn files. */
    bool leave_operands; /* Set by the caller, who gets them elsewhere: no list is read. */
    bool dump, dry_run, json, quiet, verbose;
};

#endif
