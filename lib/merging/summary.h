/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The last words of a merge: one line on stderr, and JSON on stdout if that was asked for. */
#ifndef ARCTALLY_MERGING_SUMMARY_H
#define ARCTALLY_MERGING_SUMMARY_H

#include "merging/options.h"
#include "profile/input_stats.h"

enum { SUMMARY_SCHEMA = 1 }; /* The version of the JSON. */

struct summary {
    const struct input_stats *stats;
    bool done;
    size_t objects;   /* Written, or added to. */
    size_t filled;    /* In place: those of them whose .gcda was missing. */
    size_t restamped; /* In place: files that got the stamp of a new .gcno. */
};

/* Returns the exit status. */
int summary_close(const struct options *options, const struct summary *summary);

#endif
