/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a caller gives to load.h, and what it gets back. */
#ifndef ARCTALLY_PROFILE_LOAD_STATE_H
#define ARCTALLY_PROFILE_LOAD_STATE_H

#include "cli/walk.h"
#include "profile/input_stats.h"
#include "profile/profile.h"
#include "profile/seen_runs.h"

/* Any may be null. All but `begin` are called on several threads at once. */
struct load_hooks {
    void *context;

    /* Before each reading of the inputs: forget what `take` was told. */
    void (*begin)(void *context);

    /* False passes over a file unread, as one that is someone else's share. */
    bool (*wants)(void *context, const struct walk_entry *entry);

    /* Sees each sound and selected file, whose objects have their final paths by now. Returns
     * FATE_MERGED to have it added, FATE_SKIPPED with a fault, or any other fate to pass over it.
     */
    enum fate (*intercept)(void *context, const struct walk_entry *entry,
                           const struct contents *contents, struct scratch *scratch,
                           struct fault *fault);

    /* The file has been added, with its weight applied and without its stale objects. */
    void (*take)(void *context, const struct contents *contents);
};

struct load {
    const struct policy *policy;
    const struct operands *operands;
    const char *const *suffixes; /* Of the files to take from folders; null for all three kinds. */
    const char *output;          /* Searches pass by this file or folder. May be null. */
    bool keeps_overlaps;         /* The caller chooses among inputs that share runs. */
    /* With keeps_overlaps: the runs of the whole sum, which .gcda files must not repeat. Or null.
     */
    struct seen_runs *runs_of_sum;
    bool show_progress, verbose;
    bool is_silent; /* There is no warning of links that were not followed. */
    struct load_hooks hooks;

    /* Builds that make older ones stale, with no counts. A caller that knows of more, on
     * other nodes, adds them with profile_add_builds and runs the load again. */
    struct profile builds;

    struct profile profile; /* Settled, with one object for each path. */
    struct input_stats stats;
    unsigned passes;
};

#endif
