/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merging/inplace.h"

#include "cli/memory.h"
#include "cli/progress.h"
#include "delivery/delivery.h"
#include "delivery/destination.h"
#include "delivery/leftovers.h"
#include "merging/summary.h"

#include <stdlib.h>

/* A build folder may well have no counts that wait for a merge. */
static bool has_nothing_to_do(const struct delivery *delivery)
{
    size_t files = 0;
    for (enum fate fate = 0; fate < FATES; fate++)
        files += fate == FATE_COPY ? 0 : delivery->stats.files[fate];
    return !files && delivery->found_build_files;
}

/* Like .gcda files, leftovers have no label, host or rank to be selected by. */
static void take_leftovers(struct leftover_delivery *leftovers, const struct options *options)
{
    struct row row = row_anonymous();
    leftovers->is_quiet = options->quiet;
    leftovers->skip_corrupt = options->policy.skip_corrupt;
    if (selection_matches(&options->policy.selection, &row))
        leftovers_deliver_operands(leftovers, &options->operands);
}

/* The preview has judged them. One may still turn out to be out of reach. */
static bool write_leftovers(const struct options *options, size_t skipped_in_preview)
{
    struct leftover_delivery leftovers = {0};
    take_leftovers(&leftovers, options);
    size_t skipped = leftovers.stats.files[FATE_SKIPPED];
    for (size_t i = 0; skipped > skipped_in_preview && i < skipped; i++) {
        const struct skipped *file = &leftovers.stats.skipped[i];
        char *message = fault_describe(&file->fault, file->path);
        diag_error("%s", message);
        free(message);
    }
    bool done =
        leftovers_sync(&leftovers) && !leftovers.has_failed && skipped <= skipped_in_preview;
    leftover_delivery_free(&leftovers);
    return done;
}

static bool deliver(struct delivery *delivery, struct leftover_delivery *preview,
                    const struct options *options)
{
    if (!delivery_plan(delivery)) {
        diag_error("%s", delivery->problem);
        return false;
    }
    take_leftovers(preview, options);
    const size_t *fates = preview->stats.files, skipped = fates[FATE_SKIPPED];
    bool has_leftovers =
        fates[FATE_MERGED] || fates[FATE_DELIVERED] || skipped || preview->outdated;
    input_stats_add(&delivery->stats, &preview->stats);
    if (preview->running && !options->quiet)
        diag_note("%zu process%s still running, and will add %s counts at the end",
                  preview->running, preview->running == 1 ? " is" : "es are",
                  preview->running == 1 ? "its" : "their");
    if (has_nothing_to_do(delivery))
        return !has_leftovers || options->dry_run || write_leftovers(options, skipped);
    if (!input_stats_report(&delivery->stats, &options->policy) ||
        !destination_is_clear(delivery_find_obstacle(delivery)))
        return false;
    if (options->dry_run)
        return true;
    if (!delivery_write(delivery) || (has_leftovers && !write_leftovers(options, skipped)))
        return false;
    if (delivery->replaced)
        diag_warning("replaced %zu stale .gcda file%s of an older build", delivery->replaced,
                     plural(delivery->replaced));
    return true;
}

static void add_file_once(struct index *files, const char *path)
{
    char *resolved = destination_resolve(path);
    uint64_t hash = index_hash_text(resolved);
    if (!index_has(files, hash))
        index_add(files, hash, 0);
    free(resolved);
}

/* A spool and a leftover may name one file in different ways. */
static size_t count_gaining_files(const struct delivery *delivery, const struct words *by_leftovers)
{
    if (!by_leftovers->count)
        return delivery->gaining;
    struct index files = {0};
    for (size_t i = 0; i < by_leftovers->count; i++)
        add_file_once(&files, by_leftovers->items[i]);
    for (size_t i = 0; i < delivery->staging.target_count; i++)
        if (delivery->outcomes[i].gains_runs)
            add_file_once(&files, delivery->staging.targets[i].path);
    size_t count = files.count;
    index_free(&files);
    return count;
}

int inplace_merge(const struct options *options)
{
    struct delivery delivery = {
        .policy = &options->policy,
        .operands = &options->operands,
        .show_progress = !options->quiet && !options->verbose && progress_is_possible(),
        .verbose = options->verbose,
    };
    struct leftover_delivery preview = {.is_preview = true};
    struct summary summary = {.stats = &delivery.stats,
                              .done = deliver(&delivery, &preview, options)};
    summary.objects = count_gaining_files(&delivery, &preview.written);
    summary.filled = delivery.missing;
    summary.restamped = delivery.restamped;
    int status = summary_close(options, &summary);
    leftover_delivery_free(&preview);
    delivery_free(&delivery);
    return status;
}
