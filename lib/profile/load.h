/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Sums the profiles that a command's operands stand for, on several threads.
 *
 *     struct load load = {.policy = &policy, .operands = &operands};
 *     load_run(&load);
 *     if (input_stats_report(&load.stats, &policy))
 *         use(&load.profile);
 *     load_free(&load);
 *
 * A file goes in whole or not at all. It is stale if one of its objects is of an older build than
 * another input's, which shows only at the end; the inputs are then read a second time. The result
 * does not depend on their order, or on the number of threads. */
#ifndef ARCTALLY_PROFILE_LOAD_H
#define ARCTALLY_PROFILE_LOAD_H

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

    /* May lower a file's counts and drop objects, which have their final paths by now. Returns
     * FATE_MERGED to go on, FATE_SKIPPED with a fault, or any other fate to pass over the file. */
    enum fate (*narrow)(void *context, struct contents *contents, struct scratch *scratch,
                        struct fault *fault);

    /* The file is merged, with its weight applied, or has FATE_DELIVERED. */
    void (*take)(void *context, const struct contents *contents);
};

struct load {
    const struct policy *policy;
    const struct operands *operands;
    const char *const *suffixes; /* Of the files to take from folders; null for all three kinds. */
    const char *output;          /* Searches pass by this file or folder. May be null. */
    bool once;                   /* As for seen_runs_claim. */
    bool show_progress, verbose;
    struct load_hooks hooks;
    struct seen_runs *seen; /* If several loads are to share one; else null. */

    /* Builds that make older ones stale, with no counts. A caller that knows of more, on disk or on
     * other nodes, adds them with profile_add_builds and runs the load again. */
    struct profile builds;

    struct profile profile; /* Settled, with one object for each path. */
    struct input_stats stats;
    unsigned passes;
};

/* Replaces load->profile and load->stats. Says nothing of faults: see input_stats_report. */
void load_run(struct load *load);

void load_free(struct load *load);

#endif
