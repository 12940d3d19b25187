/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "profile/input_stats.h"

#include "cli/memory.h"

#include <stdlib.h>
#include <string.h>

void input_stats_skip(struct input_stats *stats, const char *path, struct fault *fault)
{
    *APPEND(stats->skipped, stats->files[FATE_SKIPPED]) = (struct skipped){xstrdup(path), *fault};
    *fault = (struct fault){0};
}

void input_stats_note_stale(struct input_stats *stats, const char *gcda_path)
{
    uint64_t hash = index_hash_text(gcda_path);
    if (index_has(&stats->stale_by_path, hash))
        return;
    index_add(&stats->stale_by_path, hash, stats->stale.count);
    words_add(&stats->stale, gcda_path);
}

static void keep_first(char **kept, const char *other)
{
    if (other && (!*kept || strcmp(other, *kept) < 0)) {
        free(*kept);
        *kept = xstrdup(other);
    }
}

void input_stats_add(struct input_stats *stats, struct input_stats *from)
{
    for (size_t i = 0; i < from->files[FATE_SKIPPED]; i++)
        input_stats_skip(stats, from->skipped[i].path, &from->skipped[i].fault);
    for (enum fate fate = 0; fate < FATE_SKIPPED; fate++)
        stats->files[fate] += from->files[fate];
    for (size_t i = 0; i < from->stale.count; i++)
        input_stats_note_stale(stats, from->stale.items[i]);
    keep_first(&stats->conflict, from->conflict);
    keep_first(&stats->shared_path, from->shared_path);
    stats->remapped |= from->remapped;
    stats->has_labels |= from->has_labels;
    input_stats_free(from);
}

static size_t usable_files(const struct input_stats *stats)
{
    return stats->files[FATE_MERGED] + stats->files[FATE_DELIVERED];
}

bool input_stats_is_acceptable(const struct input_stats *stats, const struct policy *policy)
{
    size_t usable = usable_files(stats), skipped = stats->files[FATE_SKIPPED];
    return usable && !stats->conflict && policy_allows(policy, skipped, usable + skipped);
}

static void explain_refusal(const struct input_stats *stats, const struct policy *policy)
{
    size_t skipped = stats->files[FATE_SKIPPED], total = usable_files(stats) + skipped;
    size_t unselected = stats->files[FATE_UNSELECTED];
    if (stats->conflict)
        diag_error("%s", stats->conflict);
    else if (!total && stats->files[FATE_STALE])
        diag_error("every object has been compiled from other sources since these runs, so nothing "
                   "was written; run the program again");
    else if (!total && unselected)
        diag_error("the selection matches none of %zu file%s; arctally-dump shows their labels, "
                   "hosts, jobs and ranks",
                   unselected, plural(unselected));
    else if (!total)
        diag_error(
            "found no profile among the inputs; check their names, and that the program ran");
    else if (skipped == total)
        diag_error("no usable input: skipped %zu file%s, so nothing was written", skipped,
                   plural(skipped));
    else if (!policy->skip_corrupt)
        diag_error("%zu of %zu files cannot be used, so nothing was written; --skip-corrupt goes "
                   "on without such files",
                   skipped, total);
    else
        diag_error("%zu of %zu files cannot be used, more than --max-skipped=%s allows, so nothing "
                   "was written",
                   skipped, total, policy->max_skipped);
}

static void warn_of_doubts(const struct input_stats *stats, const struct policy *policy)
{
    if (stats->shared_path)
        diag_warning("%s: two objects of one program share this file, so one loses its counts; "
                     "compile sources of the same name separately, to objects of different names",
                     stats->shared_path);
    if (policy->renaming.remap_count && !stats->remapped)
        diag_warning("no path lies below '%s', so none was remapped; arctally-dump shows the paths",
                     policy->renaming.remaps[0].from);
}

static int path_order(const void *a, const void *b)
{
    return strcmp(((const struct skipped *)a)->path, ((const struct skipped *)b)->path);
}

void input_stats_name_stale(struct input_stats *stats, const char *text)
{
    enum { MOST_NAMED = 20 };
    struct words *stale = &stats->stale;
    words_sort(stale);
    for (size_t i = 0; i < stale->count && i < MOST_NAMED; i++)
        diag_warning("%s: %s", stale->items[i], text);
    if (stale->count > MOST_NAMED)
        diag_warning("and so for %zu more objects, which arctally-merge --json lists",
                     stale->count - MOST_NAMED);
}

bool input_stats_report(struct input_stats *stats, const struct policy *policy)
{
    size_t count = stats->files[FATE_SKIPPED];
    if (count)
        qsort(stats->skipped, count, sizeof *stats->skipped, path_order);
    for (size_t i = 0; i < count; i++) {
        char *message = fault_describe(&stats->skipped[i].fault, stats->skipped[i].path);
        if (policy->skip_corrupt)
            diag_warning("skipped %s", message);
        else
            diag_error("%s", message);
        free(message);
    }
    input_stats_name_stale(
        stats, "stale counts were left out: its source has changed since some of the runs");
    bool acceptable = input_stats_is_acceptable(stats, policy);
    if (acceptable)
        warn_of_doubts(stats, policy);
    else
        explain_refusal(stats, policy);
    return acceptable;
}

char *input_stats_describe(const struct input_stats *stats, const char *verb)
{
    static const char *const phrases[FATE_SKIPPED] = {
        [FATE_DELIVERED] = "had nothing new",
        [FATE_UNSELECTED] = "not selected",
        [FATE_COPY] = "repeated another input",
        [FATE_STALE] = "wholly stale",
    };
    const size_t *files = stats->files;
    char *text = xasprintf("%s %zu file%s, skipped %zu", verb, files[FATE_MERGED],
                           plural(files[FATE_MERGED]), files[FATE_SKIPPED]);
    for (enum fate fate = FATE_DELIVERED; fate < FATE_SKIPPED; fate++) {
        if (!files[fate])
            continue;
        char *longer = xasprintf("%s, %zu %s", text, files[fate], phrases[fate]);
        free(text);
        text = longer;
    }
    return text;
}

void input_stats_put_stale(struct json *json, const struct input_stats *stats)
{
    json_open_array(json, "stale_objects");
    for (size_t i = 0; i < stats->stale.count; i++)
        json_put_text(json, NULL, stats->stale.items[i]);
    json_close(json);
}

void input_stats_put_json(struct json *json, const struct input_stats *stats)
{
    static const char *const keys[FATES] = {
        [FATE_MERGED] = "merged",         [FATE_DELIVERED] = "delivered_before",
        [FATE_UNSELECTED] = "unselected", [FATE_COPY] = "repeated",
        [FATE_STALE] = "stale",           [FATE_SKIPPED] = "skipped",
    };
    for (enum fate fate = 0; fate < FATES; fate++)
        json_put_number(json, keys[fate], (int64_t)stats->files[fate]);
    input_stats_put_stale(json, stats);
    json_open_array(json, "skipped_files");
    for (size_t i = 0; i < stats->files[FATE_SKIPPED]; i++) {
        json_open_object(json, NULL);
        json_put_text(json, "path", stats->skipped[i].path);
        json_put_fault(json, &stats->skipped[i].fault);
        json_close(json);
    }
    json_close(json);
}

void input_stats_free(struct input_stats *stats)
{
    for (size_t i = 0; i < stats->files[FATE_SKIPPED]; i++) {
        free(stats->skipped[i].path);
        fault_clear(&stats->skipped[i].fault);
    }
    free(stats->skipped);
    words_free(&stats->stale);
    index_free(&stats->stale_by_path);
    free(stats->conflict);
    free(stats->shared_path);
    *stats = (struct input_stats){0};
}
