/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merging/inplace.h"

#include "cli/memory.h"
#include "cli/progress.h"
#include "delivery/delivery.h"
#include "delivery/destination.h"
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

static bool deliver(struct delivery *delivery, const struct options *options)
{
    if (!delivery_plan(delivery)) {
        diag_error("%s", delivery->problem);
        return false;
    }
    if (has_nothing_to_do(delivery))
        return true;
    if (!input_stats_report(&delivery->stats, &options->policy) ||
        !destination_is_clear(delivery_find_obstacle(delivery)))
        return false;
    if (options->dry_run)
        return true;
    if (!delivery_write(delivery))
        return false;
    if (delivery->replaced)
        diag_warning("replaced %zu stale .gcda file%s of an older build", delivery->replaced,
                     plural(delivery->replaced));
    return true;
}

int inplace_merge(const struct options *options)
{
    struct delivery delivery = {
        .policy = &options->policy,
        .operands = &options->operands,
        .show_progress = !options->quiet && !options->verbose && progress_is_possible(),
        .verbose = options->verbose,
    };
    struct summary summary = {.stats = &delivery.stats, .done = deliver(&delivery, options)};
    summary.objects = delivery.gaining;
    summary.filled = delivery.missing;
    summary.restamped = delivery.restamped;
    int status = summary_close(options, &summary);
    delivery_free(&delivery);
    return status;
}
