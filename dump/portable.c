/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "dump/portable.h"

#include "cli/escape.h"
#include "cli/memory.h"
#include "portable/file.h"

#include <inttypes.h>

static const char *const SITE_KINDS[] = {
    [COUNTER_INTERVAL] = "interval",      [COUNTER_POW2] = "pow2",       [COUNTER_TOPN] = "topn",
    [COUNTER_INDIRECT] = "indirect_call", [COUNTER_AVERAGE] = "average", [COUNTER_IOR] = "ior",
};

static int64_t calls_of(const struct portable_function *function)
{
    bool has_entry = function->graph.arc_count && function->graph.arcs->from == GRAPH_ENTRY;
    return has_entry ? function->counts[0] : 0;
}

static void print_counts(const struct portable_function *function)
{
    for (uint32_t i = 0; i < function->graph.arc_count; i++) {
        const struct graph_arc *arc = &function->graph.arcs[i];
        printf("    arc %" PRIu32 " to %" PRIu32 "%s: %" PRId64 "\n", arc->from, arc->to,
               arc->fake ? ", fake" : "", function->counts[i]);
    }
    for (uint32_t i = 0; i < function->site_count; i++) {
        const struct portable_site *site = &function->sites[i];
        printf("    %s in block %" PRIu32 ":", SITE_KINDS[site->kind], site->block);
        for (uint32_t word = 0; word < portable_site_words(site->kind); word++)
            printf(" %" PRId64, site->words[word]);
        for (uint32_t value = 0; value < site->value_count; value++)
            printf(" %" PRId64 "=%" PRId64, site->values[value].value, site->values[value].count);
        putchar('\n');
    }
}

static void print_portable(const struct portable_sum *sum, bool with_counts)
{
    for (size_t i = 0; i < sum->unit_count; i++) {
        const struct portable_unit *unit = &sum->units[i];
        fputs("unit ", stdout);
        escape_text(stdout, unit->source);
        printf(": runs=%" PRId64 ", sum_max=%" PRId64 "\n", unit->summary.runs,
               unit->summary.sum_max);
    }
    for (size_t i = 0; i < sum->function_count; i++) {
        const struct portable_function *function = &sum->functions[i];
        fputs("function ", stdout);
        escape_text(stdout, function->name);
        fputs(" of ", stdout);
        escape_text(stdout, function->source);
        printf(": id=%" PRIu32 ", calls=%" PRId64 ", block executions=%" PRId64 "\n",
               portable_id(function), calls_of(function), portable_weight(function));
        if (with_counts)
            print_counts(function);
    }
}

static void put_portable(struct json *json, const struct portable_sum *sum)
{
    json_put_flag(json, "portable", true);
    json_open_array(json, "units");
    for (size_t i = 0; i < sum->unit_count; i++) {
        const struct portable_unit *unit = &sum->units[i];
        json_open_object(json, NULL);
        json_put_text(json, "source", unit->source);
        json_put_number(json, "runs", unit->summary.runs);
        json_put_number(json, "sum_max", unit->summary.sum_max);
        json_close(json);
    }
    json_close(json);
    json_open_array(json, "functions");
    for (size_t i = 0; i < sum->function_count; i++) {
        const struct portable_function *function = &sum->functions[i];
        json_open_object(json, NULL);
        json_put_text(json, "name", function->name);
        json_put_text(json, "source", function->source);
        json_put_number(json, "calls", calls_of(function));
        json_put_number(json, "block_executions", portable_weight(function));
        json_close(json);
    }
    json_close(json);
}

void show_portable(const struct input *input, struct json *json, const struct text_style *style,
                   struct fault *fault)
{
    struct portable_sum sum = {.scratch = heap_scratch()};
    struct portable_file file;
    fault_clear(fault);
    bool is_whole = portable_open(&file, input->contents) && portable_read_all(&file, &sum);
    if (!is_whole) {
        fault_of_cursor(fault, &file.cursor);
    } else if (json) {
        put_portable(json, &sum);
    } else if (style) {
        escape_text(stdout, input->path);
        printf(": portable profile %016" PRIx64 "\n", file.id);
        print_portable(&sum, style->contents);
    }
    portable_sum_free(&sum);
}
