/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merging/inplace.h"

#include "cli/memory.h"
#include "cli/progress.h"
#include "delivery/destination.h"
#include "delivery/target.h"
#include "merging/journal.h"
#include "merging/receipt_dirs.h"
#include "merging/receipt_update.h"
#include "merging/summary.h"
#include "store/file.h"

#include <stdlib.h>

/* Each home is delivered by itself, under its own lock. If there are several, all are rehearsed
 * first, so that a bad input in the last still stops the merge before anything is written. */
struct merge {
    const struct options *options;
    struct homes homes;
    struct seen_runs seen;
    struct load load;

    struct input_stats stats; /* Of the homes so far. */
    struct index targets;     /* The hashes of their paths. */
};

/* Whether every .gcda can be added to. If one is of a newer build, `outdated` is set. */
static bool survey_targets(struct merge *merge, bool *outdated)
{
    const struct profile *profile = &merge->load.profile;
    struct delivery delivery = delivery_start(0, merge->options->policy.skip_corrupt, false);
    bool fit = true;
    for (size_t i = 0; fit && i < profile->object_count; i++)
        fit = target_check(&delivery, &profile->objects[i]);
    *outdated = delivery.newer_builds.object_count > 0;
    profile_add_builds(&merge->load.builds, &delivery.newer_builds);
    delivery_end(&delivery);
    return fit;
}

/* Makes load.profile what the home owes, and adds to the stats. */
static bool reckon(struct merge *merge, const struct home *home, struct account *account)
{
    struct load *load = &merge->load;
    load->operands = &home->operands;
    load->hooks = account_hooks(account);
    if (!account_is_whole(account))
        return false;
    load_run(load);
    bool outdated;
    if (!account_is_whole(account) || !survey_targets(merge, &outdated))
        return false;
    if (outdated)
        load_run(load);
    if (load->stats.overlap) {
        diag_error("%s: some of its runs are in another input too, and would count twice; merge a "
                   "spool or the .dpi made from it, not both",
                   load->stats.overlap);
        return false;
    }

    seen_runs_keep(&merge->seen);
    input_stats_add(&merge->stats, &load->stats);
    for (size_t i = 0; i < load->profile.object_count; i++) {
        struct index_search search =
            index_search(&merge->targets, load->profile.objects[i].path_hash);
        if (!index_next(&search))
            index_add(&merge->targets, search.hash, 0);
    }
    return true;
}

static void start_afresh(struct merge *merge)
{
    seen_runs_free(&merge->seen);
    input_stats_free(&merge->stats);
    index_free(&merge->targets);
}

static bool rehearse(struct merge *merge)
{
    start_afresh(merge);
    bool fit = true;
    for (size_t i = 0; fit && i < merge->homes.count; i++) {
        struct account account;
        account_open(&account, merge->homes.items[i].folder, NULL);
        fit = reckon(merge, &merge->homes.items[i], &account);
        account_close(&account);
        profile_add_builds(&merge->load.builds, &merge->load.profile);
    }
    return fit;
}

static bool deliver_home(struct merge *merge, const struct home *home, bool was_rehearsed)
{
    const struct policy *policy = &merge->options->policy;
    struct journal journal;
    bool done = journal_open(&journal, home->folder, merge->options);
    if (done) {
        struct account account;
        bool changed = false;
        account_open(&account, home->folder, journal.next_receipts);
        done = reckon(merge, home, &account) &&
               (was_rehearsed || input_stats_report(&merge->stats, policy)) &&
               account_commit(&account, &changed) &&
               (!changed || journal_deliver(&journal, &merge->load.profile));
        account_close(&account);
    }
    journal_close(&journal);
    return done;
}

static bool deliver(struct merge *merge)
{
    const struct policy *policy = &merge->options->policy;
    const struct homes *homes = &merge->homes;
    if (homes->count == 1 && homes->items->folder && !merge->options->dry_run)
        return deliver_home(merge, homes->items, false);

    /* A build in a later home may make one in an earlier home stale. */
    if (!rehearse(merge) || (profile_mixes_builds(&merge->load.builds) && !rehearse(merge)))
        return false;
    if (merge->options->dry_run || !input_stats_is_acceptable(&merge->stats, policy))
        return input_stats_report(&merge->stats, policy);
    start_afresh(merge);
    for (size_t i = 0; i < homes->count; i++)
        if (!deliver_home(merge, &homes->items[i], true))
            return false;
    return input_stats_report(&merge->stats, policy);
}

/* Receipts know a .gcda by its path, so one folder must always be spelt one way. */
static void resolve_remaps(struct renaming *renaming)
{
    for (size_t i = 0; i < renaming->remap_count; i++) {
        char *resolved =
            destination_resolve(*renaming->remaps[i].to ? renaming->remaps[i].to : ".");
        free(renaming->remaps[i].to);
        renaming->remaps[i].to = resolved;
    }
}

int inplace_merge(struct options *options)
{
    for (size_t i = 0; i < options->operands.count; i++)
        if (options->operands.items[i].contents.size)
            return diag_usage("a merge in place keeps a receipt beside each input; save standard "
                              "input to a file, or use -o");
    char *base = destination_resolve(".");
    options->policy.renaming.base = base;
    resolve_remaps(&options->policy.renaming);

    struct merge merge = {options, .seen.lock = PTHREAD_MUTEX_INITIALIZER};
    merge.load = (struct load){
        .policy = &options->policy,
        .suffixes = HOME_SUFFIXES,
        .once = true,
        .show_progress = !options->quiet && !options->verbose && progress_is_possible(),
        .verbose = options->verbose,
        .seen = &merge.seen,
    };
    homes_find(&merge.homes, &options->operands);
    bool done = deliver(&merge);
    for (size_t i = 0; done && !options->dry_run && i < merge.homes.leftovers.count; i++)
        file_remove(merge.homes.leftovers.items[i]);
    int status = summary_close(options, &merge.stats, merge.targets.count, done);

    start_afresh(&merge);
    load_free(&merge.load);
    homes_free(&merge.homes);
    free(base);
    return status;
}
