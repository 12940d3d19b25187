/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "profile/census.h"

#include "cli/memory.h"

#include <stdlib.h>
#include <string.h>

void census_skip(struct census *census, const char *path, struct fault *fault)
{
    *APPEND(census->skipped, census->files[FATE_SKIPPED]) = (struct skipped){xstrdup(path), *fault};
    *fault = (struct fault){0};
}

static void keep_first(char **kept, const char *other)
{
    if (other && (!*kept || strcmp(other, *kept) < 0)) {
        free(*kept);
        *kept = xstrdup(other);
    }
}

void census_add(struct census *census, struct census *from)
{
    for (size_t i = 0; i < from->files[FATE_SKIPPED]; i++)
        census_skip(census, from->skipped[i].path, &from->skipped[i].fault);
    for (enum fate fate = 0; fate < FATE_SKIPPED; fate++)
        census->files[fate] += from->files[fate];
    keep_first(&census->overlap, from->overlap);
    keep_first(&census->shared_path, from->shared_path);
    census->remapped |= from->remapped;
    census_free(from);
}

static size_t usable_files(const struct census *census)
{
    return census->files[FATE_MERGED] + census->files[FATE_DELIVERED];
}

bool census_is_acceptable(const struct census *census, const struct policy *policy)
{
    size_t usable = usable_files(census), skipped = census->files[FATE_SKIPPED];
    return usable && policy_allows(policy, skipped, usable + skipped);
}

static void explain_refusal(const struct census *census, const struct policy *policy)
{
    size_t skipped = census->files[FATE_SKIPPED], total = usable_files(census) + skipped;
    size_t unselected = census->files[FATE_UNSELECTED];
    if (!total && unselected)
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

static void warn_of_doubts(const struct census *census, const struct policy *policy)
{
    if (census->overlap)
        diag_warning("%s: some of its runs are in another input too, and count twice; merge a "
                     "spool or the .dpi made from it, not both",
                     census->overlap);
    if (census->shared_path)
        diag_warning("%s: two objects of one program share this file, so one loses its counts; "
                     "compile sources of the same name separately, to objects of different names",
                     census->shared_path);
    if (policy->renaming.remap_count && !census->remapped)
        diag_warning("no path lies below '%s', so none was remapped; arctally-dump shows the paths",
                     policy->renaming.remaps[0].from);
}

static int path_order(const void *a, const void *b)
{
    return strcmp(((const struct skipped *)a)->path, ((const struct skipped *)b)->path);
}

bool census_report(struct census *census, const struct policy *policy)
{
    size_t count = census->files[FATE_SKIPPED];
    if (count)
        qsort(census->skipped, count, sizeof *census->skipped, path_order);
    for (size_t i = 0; i < count; i++) {
        char *message = fault_describe(&census->skipped[i].fault, census->skipped[i].path);
        if (policy->skip_corrupt)
            diag_warning("skipped %s", message);
        else
            diag_error("%s", message);
        free(message);
    }
    bool acceptable = census_is_acceptable(census, policy);
    if (acceptable)
        warn_of_doubts(census, policy);
    else
        explain_refusal(census, policy);
    return acceptable;
}

char *census_describe(const struct census *census, const char *verb)
{
    static const char *const phrases[FATE_SKIPPED] = {
        [FATE_DELIVERED] = "had nothing new",
        [FATE_UNSELECTED] = "not selected",
        [FATE_COPY] = "repeated another input",
    };
    const size_t *files = census->files;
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

void census_put_json(struct json *json, const struct census *census)
{
    static const char *const keys[FATES] = {
        [FATE_MERGED] = "merged",         [FATE_DELIVERED] = "delivered_before",
        [FATE_UNSELECTED] = "unselected", [FATE_COPY] = "repeated",
        [FATE_SKIPPED] = "skipped",
    };
    for (enum fate fate = 0; fate < FATES; fate++)
        json_put_number(json, keys[fate], (int64_t)census->files[fate]);
    json_open_array(json, "skipped_files");
    for (size_t i = 0; i < census->files[FATE_SKIPPED]; i++) {
        json_open_object(json, NULL);
        json_put_text(json, "path", census->skipped[i].path);
        fault_put_json(json, &census->skipped[i].fault);
        json_close(json);
    }
    json_close(json);
}

void census_free(struct census *census)
{
    for (size_t i = 0; i < census->files[FATE_SKIPPED]; i++) {
        free(census->skipped[i].path);
        fault_clear(&census->skipped[i].fault);
    }
    free(census->skipped);
    free(census->overlap);
    free(census->shared_path);
    *census = (struct census){0};
}
