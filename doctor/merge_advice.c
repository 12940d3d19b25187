/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "doctor/merge_advice.h"

#include "cli/memory.h"
#include "cli/names.h"
#include "delivery/delivery.h"
#include "doctor/findings.h"
#include "doctor/probe.h"

#include <string.h>

/* The options and the inputs of a merge that would succeed. */
static const char *arguments_for(const char *spool, const struct delivery *delivery)
{
    bool skips = delivery->stats.files[FATE_SKIPPED] || delivery->damaged;
    return xasprintf("%s%s", skips ? "--skip-corrupt " : "", quoted_spool(spool));
}

static void report_refusal(const char *spool, const char *message)
{
    finding_from_message(PROBLEM, xasprintf("a merge of %s would be refused: %s", spool, message));
}

static void recommend_merge(const char *spool, const struct delivery *delivery)
{
    const char *obstacle = delivery_find_obstacle(delivery);
    const char *folder = probe_existing_folder(name_folder(delivery->first_gaining));
    if (obstacle || probe_folder(folder).lock_error)
        remedy("%s here, so write the sum to a file: arctally-merge -o all.dpi %s",
               obstacle ? "the .gcda files cannot be written" : "locks do not work",
               arguments_for(spool, delivery));
    else
        remedy("add them with: arctally-merge %s", arguments_for(spool, delivery));
}

void advise_on_merge(const char *spool, const struct words *folders)
{
    struct operands operands = {0};
    for (size_t i = 0; i < folders->count; i++)
        operands_add_path(&operands, folders->items[i], 1);
    struct policy policy = {.skip_corrupt = true};
    struct delivery delivery = {&policy, &operands, .is_preview = true};
    if (!delivery_plan(&delivery) || delivery.stats.conflict) {
        report_refusal(spool, delivery.problem ? delivery.problem : delivery.stats.conflict);
    } else if (delivery.missing) {
        finding(NOTE,
                "%s has counts for %s, which does not exist: it was never merged, or a clean has "
                "deleted it, so GCC and gcov find no profile",
                spool, cases_text(&(struct cases){delivery.first_missing, delivery.missing}));
        recommend_merge(spool, &delivery);
    } else if (delivery.gaining) {
        finding(NOTE, "%s has counts that are not in the .gcda files yet", spool);
        recommend_merge(spool, &delivery);
    }
}
