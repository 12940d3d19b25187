/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merging/summary.h"

#include <stdlib.h>

enum { SCHEMA_VERSION = 1 };

static void print_json(const struct options *options, const struct input_stats *stats,
                       size_t objects, bool done)
{
    struct json json = {.out = stdout};
    json_open_object(&json, NULL);
    json_put_number(&json, "schema", SCHEMA_VERSION);
    json_put_flag(&json, "done", done);
    json_put_flag(&json, "dry_run", options->dry_run);
    json_put_text(&json, "output", options->output);
    json_put_number(&json, "objects", done ? (int64_t)objects : 0);
    input_stats_put_json(&json, stats);
    json_close(&json);
}

static void print_line(const struct options *options, const struct input_stats *stats,
                       size_t objects)
{
    char *inputs = input_stats_describe(stats, options->dry_run ? "would have merged" : "merged");
    if (options->output)
        diag_note("%s; %zu object%s in %s", inputs, objects, plural(objects), options->output);
    else if (objects)
        diag_note("%s; added to %zu .gcda file%s", inputs, objects, plural(objects));
    else
        diag_note("%s; each count is delivered once, and -o gives the full sum again", inputs);
    free(inputs);
}

int summary_close(const struct options *options, const struct input_stats *stats, size_t objects,
                  bool done)
{
    if (options->json)
        print_json(options, stats, objects, done);
    if (done && (!options->quiet || stats->files[FATE_SKIPPED]))
        print_line(options, stats, objects);
    return done ? STATUS_DONE : STATUS_FAILED;
}
