/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merging/summary.h"

#include "cli/memory.h"

#include <stdlib.h>

static void print_json(const struct options *options, const struct summary *summary)
{
    struct json json = {.out = stdout};
    json_open_object(&json, NULL);
    json_put_number(&json, "schema", SUMMARY_SCHEMA);
    json_put_flag(&json, "done", summary->done);
    json_put_flag(&json, "dry_run", options->dry_run);
    json_put_text(&json, "output", options->output);
    json_put_number(&json, "objects", summary->done ? (int64_t)summary->objects : 0);
    json_put_number(&json, "filled", summary->done ? (int64_t)summary->filled : 0);
    input_stats_put_json(&json, summary->stats);
    json_close(&json);
}

static char *describe_result(const struct options *options, const struct summary *summary)
{
    size_t objects = summary->objects;
    const char *was = summary->filled == 1 ? "was" : "were";
    if (options->output)
        return xasprintf("%zu object%s in %s", objects, plural(objects), options->output);
    if (summary->filled)
        return xasprintf("added to %zu .gcda file%s; %zu %s missing or deleted, and %s filled with "
                         "every run of the inputs",
                         objects, plural(objects), summary->filled, was, was);
    if (objects)
        return xasprintf("added to %zu .gcda file%s", objects, plural(objects));
    if (summary->restamped)
        return xasprintf("made %zu .gcda file%s match sources that were compiled again",
                         summary->restamped, plural(summary->restamped));
    return xstrdup("the .gcda files hold every run already");
}

int summary_close(const struct options *options, const struct summary *summary)
{
    if (options->json)
        print_json(options, summary);
    if (summary->done && (!options->quiet || summary->stats->files[FATE_SKIPPED])) {
        char *inputs =
            input_stats_describe(summary->stats, options->dry_run ? "would have merged" : "merged");
        char *result = describe_result(options, summary);
        diag_note("%s; %s", inputs, result);
        free(inputs);
        free(result);
    }
    return summary->done ? STATUS_DONE : STATUS_FAILED;
}
