/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/export/callgrind.h"

#include "cli/escape.h"
#include "cli/memory.h"
#include "report/export/inclusive.h"

#include <inttypes.h>
#include <stdlib.h>

/* The format numbers files and functions, and spells each out only the first time. */
struct export
{
    FILE *out;
    struct model *model;
    bool *source_is_spelt, *function_is_spelt;
    size_t outsiders; /* Callees that are not in the model. */
    uint32_t source;  /* Of the lines that are being written. */
};

static void put_name(struct export *export, const char *key, size_t number, const char *name)
{
    fprintf(export->out, "%s=(%zu)%s", key, number + 1, name ? " " : "");
    if (name)
        escape_text(export->out, name);
    fputc('\n', export->out);
}

static void put_source(struct export *export, const char *key, uint32_t source)
{
    size_t number = source == NONE ? export->model->source_count : source;
    const char *path = source == NONE ? "???" : model_path(export->model, source);
    put_name(export, key, number, export->source_is_spelt[number] ? NULL : path);
    export->source_is_spelt[number] = true;
}

static void put_function(struct export *export, const char *key, uint32_t function)
{
    put_name(export, key, function,
             export->function_is_spelt[function] ? NULL : model_name(export->model, function));
    export->function_is_spelt[function] = true;
}

static void move_to(struct export *export, uint32_t source)
{
    if (source != NONE && source != export->source) {
        put_source(export, "fi", source);
        export->source = source;
    }
}

static void put_blocks(struct export *export, const struct body *body)
{
    for (uint32_t i = FIRST_BLOCK; i < body->block_count; i++) {
        const struct block *block = &body->blocks[i];
        if (block->count <= 0)
            continue;
        move_to(export, block->place.source);
        fprintf(export->out, "%" PRIu32 " %" PRId64 "\n", block->last_line, block->count);
    }
}

static void put_call(struct export *export, const struct call *call, int64_t cost)
{
    struct model *model = export->model;
    struct place target =
        call->callee == NONE ? (struct place){NONE, 0} : model->functions[call->callee].place;
    move_to(export, call->place.source);
    if (target.source != export->source)
        put_source(export, "cfi", target.source);
    if (call->callee == NONE)
        put_name(export, "cfn", model->function_count + export->outsiders++,
                 model_callee_name(model, call));
    else
        put_function(export, "cfn", call->callee);
    fprintf(export->out, "calls=%" PRId64 " %" PRIu32 "\n%" PRIu32 " %" PRId64 "\n", call->count,
            target.line, call->place.line, cost);
}

static void put_own_costs(struct export *export, uint32_t number)
{
    const struct function *function = &export->model->functions[number];
    fputc('\n', export->out);
    put_source(export, "fl", export->source = function->place.source);
    put_function(export, "fn", number);
    for (const struct body *body = function->bodies; body; body = body->next)
        put_blocks(export, body);
    if (!function->is_named && function->heat > 0)
        fprintf(export->out, "0 %" PRId64 "\n", function->heat);
}

void callgrind_write(FILE *out, struct model *model)
{
    struct export export = {
        out,
        model,
        .source_is_spelt = xcalloc(model->source_count + 1, sizeof(bool)),
        .function_is_spelt = xcalloc(model->function_count, sizeof(bool)),
    };
    fprintf(out,
            "# callgrind format\nversion: 1\ncreator: arctally-report " ARCTALLY_VERSION "\n"
            "desc: Costs: counts of block executions; those of calls are estimates\n"
            "positions: line\nevent: Blocks : Block executions\nevents: Blocks\n"
            "summary: %" PRId64 "\n",
            model->heat > 0 ? model->heat : 0);

    int64_t *costs = inclusive_costs(model);
    size_t next = 0;
    for (uint32_t i = 0; i < model->function_count; i++) {
        bool was_reached = function_was_reached(&model->functions[i]);
        if (was_reached)
            put_own_costs(&export, i);
        for (; next < model->call_count && model->calls[next].caller == i; next++)
            if (was_reached && model->calls[next].count > 0)
                put_call(&export, &model->calls[next], costs[next]);
    }
    free(costs);
    free(export.source_is_spelt);
    free(export.function_is_spelt);
}
