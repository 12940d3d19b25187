/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Compacts one spool: replaces the files of ended runs by one for each kind of run.
 *
 * A new file is on the disk before those that it replaces are removed. In between, readers see the
 * same runs in both and count them once, so a compaction may be killed at any moment. */
#ifndef ARCTALLY_MERGE_COMPACTION_H
#define ARCTALLY_MERGE_COMPACTION_H

#include "merging/options.h"
#include "profile/input_stats.h"

/* The numbers are of .dyn files. Start with zeros. */
struct compaction_totals {
    size_t replaced, written, dropped, maybe_in_use, unreadable;
    size_t manifests;         /* That were removed. */
    struct input_stats stats; /* Only its stale objects are used: those that lost counts. */
};

/* The caller holds the spool's lock. False, after a message, on failure. */
bool compact_spool(const char *spool, const struct options *options,
                   struct compaction_totals *totals);

#endif
