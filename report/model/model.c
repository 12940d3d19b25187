/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/model/model.h"

#include "cli/memory.h"
#include "cli/names.h"
#include "report/model/adding.h"
#include "report/model/demangle.h"
#include "report/model/source_path.h"

#include <stdlib.h>
#include <string.h>

struct model model_start(const struct renaming *renaming, bool with_calls)
{
    return (struct model){
        .renaming = renaming,
        .with_calls = with_calls,
        .memory = heap_scratch(),
        .body_memory = heap_scratch(),
        .passing = heap_scratch(),
    };
}

uint32_t model_find_source(const struct model *model, const char *path)
{
    struct index_search at = index_search(&model->sources_by_path, index_hash_text(path));
    while (index_next(&at))
        if (strcmp(model->sources[at.item].path, path) == 0)
            return (uint32_t)at.item;
    return NONE;
}

static uint32_t source_of_path(struct model *model, const char *path, int64_t compiled)
{
    uint32_t known = model_find_source(model, path);
    if (known != NONE) {
        if (compiled < model->sources[known].compiled)
            model->sources[known].compiled = compiled;
        return known;
    }
    index_add(&model->sources_by_path, index_hash_text(path), model->source_count);
    *APPEND(model->sources, model->source_count) =
        (struct source){scratch_text(&model->memory, path), compiled};
    return (uint32_t)model->source_count - 1;
}

struct place adding_place(struct adding *adding, uint32_t file, uint32_t line)
{
    if (adding->sources[file] == NONE) {
        char *path = source_path(adding->outline->directory, adding->outline->strings.text[file],
                                 adding->model->renaming, NULL);
        adding->sources[file] = source_of_path(adding->model, path, adding->object->compiled);
        free(path);
    }
    return (struct place){adding->sources[file], line};
}

static struct function describe(struct adding *adding, const struct outline_function *copy)
{
    struct function function = {
        .object = adding->path,
        .place = {NONE, 0},
        .ident = copy->head.ident,
        .lineno_checksum = copy->head.lineno_checksum,
        .is_named = copy->has_notes,
    };
    if (!copy->has_notes)
        return function;
    const struct notes *notes = &copy->notes;
    function.symbol = adding->outline->strings.text[notes->name];
    function.place = adding_place(adding, notes->file, notes->line);
    function.end_line = notes->end_line;
    function.is_public = notes->is_public;
    function.is_artificial = notes->artificial;
    return function;
}

static bool is_same_function(const struct function *a, const struct function *b)
{
    if (a->is_named && b->is_named)
        return a->place.source == b->place.source && a->place.line == b->place.line &&
               strcmp(a->symbol, b->symbol) == 0;
    return a->is_named == b->is_named && a->ident == b->ident &&
           a->lineno_checksum == b->lineno_checksum;
}

static uint32_t find_or_add(struct model *model, struct function function)
{
    uint64_t hash = function.is_named ? index_hash_text(function.symbol) + function.place.source
                                      : (uint64_t)function.lineno_checksum << 32 | function.ident;
    for (struct index_search at = index_search(&model->functions_by_key, hash); index_next(&at);)
        if (is_same_function(&model->functions[at.item], &function))
            return (uint32_t)at.item;

    if (function.is_named) {
        function.symbol = scratch_text(&model->memory, function.symbol);
    } else {
        char *made_up = xasprintf("%s#%u", name_base(function.object), function.ident);
        function.name = function.symbol = scratch_text(&model->memory, made_up);
        free(made_up);
        model->unnamed++;
    }
    index_add(&model->functions_by_key, hash, model->function_count);
    *APPEND(model->functions, model->function_count) = function;
    return (uint32_t)model->function_count - 1;
}

static void add_counts(struct adding *adding, const struct outline_function *copy, uint32_t number)
{
    struct model *model = adding->model;
    struct scratch_mark mark = scratch_mark(&model->body_memory);
    struct body *body = body_of_copy(adding, copy);
    if (model->with_calls)
        calls_add(adding, copy, number, body);
    if (!body_join(&model->functions[number], body))
        scratch_rewind(&model->body_memory, mark);
}

static uint32_t *array_of_none(struct scratch *scratch, size_t count)
{
    uint32_t *array = SCRATCH_ARRAY(scratch, uint32_t, count);
    for (size_t i = 0; i < count; i++)
        array[i] = NONE;
    return array;
}

void model_add(struct model *model, const struct object *object, const struct outline *outline)
{
    scratch_rewind(&model->passing, (struct scratch_mark){0});
    struct adding adding = {
        .model = model,
        .object = object,
        .outline = outline,
        .path = scratch_text(&model->memory, object->table.gcda_path),
        .sources = array_of_none(&model->passing, outline->strings.count),
        .functions = array_of_none(&model->passing, outline->strings.count),
    };
    uint32_t *numbers = array_of_none(&model->memory, outline->function_count);
    bool has_functions = false;
    for (uint32_t i = 0; i < outline->function_count; i++) {
        const struct outline_function *copy = &outline->functions[i];
        if (function_is_left_out(&copy->head))
            continue;
        numbers[i] = find_or_add(model, describe(&adding, copy));
        model->has_coverage_objects |= copy->has_notes && copy->notes.is_for_coverage;
        if (copy->has_notes)
            adding.functions[copy->notes.name] = numbers[i];
        has_functions = true;
    }
    for (uint32_t i = 0; i < outline->function_count; i++)
        if (numbers[i] != NONE)
            add_counts(&adding, &outline->functions[i], numbers[i]);

    index_add(&model->objects_by_path, object->path_hash, model->object_count);
    *APPEND(model->objects, model->object_count) =
        (struct model_object){outline->function_count, numbers};
    model->idle_objects += has_functions && !object_work(object);
    model->objects_sans_calls += has_functions && !outline->has_calls;
    model->has_value_profiles |= object->table.kinds >> COUNTER_FIRST_RUN & 1;
}

static void add_up(struct function *function, const struct body *body)
{
    for (uint32_t i = 0; i < body->counter_count; i++)
        function->work = count_add(function->work, body->counters[i]);
    if (body->block_count)
        function->calls = count_add(function->calls, body->blocks[GRAPH_ENTRY].count);
    else if (function->is_named && body->counter_count == 1) /* A thunk. */
        function->calls = count_add(function->calls, body->counters[0]);

    for (uint32_t i = FIRST_BLOCK; i < body->block_count; i++) {
        function->heat = count_add(function->heat, body->blocks[i].count);
        function->block_count++;
        function->blocks_reached += body->blocks[i].count != 0;
    }
}

void model_finish(struct model *model)
{
    for (size_t i = 0; i < model->function_count; i++) {
        struct function *function = &model->functions[i];
        for (const struct body *body = function->bodies; body; body = body->next)
            add_up(function, body);
        if (!function->is_named)
            function->heat = function->work;
        model->reached += function_was_reached(function);
        model->heat = count_add(model->heat, function->heat);
        model->work = count_add(model->work, function->work);
    }
    calls_finish(model);
}

static const char *keep_name(struct model *model, const char *symbol)
{
    char *plain = demangle(symbol);
    const char *name = scratch_text(&model->memory, plain);
    free(plain);
    return name;
}

const char *model_name(struct model *model, uint32_t number)
{
    struct function *function = &model->functions[number];
    if (!function->name)
        function->name = keep_name(model, function->symbol);
    return function->name;
}

const char *model_callee_name(struct model *model, const struct call *call)
{
    if (call->callee != NONE)
        return model_name(model, call->callee);
    return call->symbol ? keep_name(model, call->symbol) : "(unknown)";
}

const char *model_path(const struct model *model, uint32_t source)
{
    return source == NONE ? NULL : model->sources[source].path;
}

uint32_t model_function_at(const struct model *model, uint64_t path_hash, uint32_t position)
{
    struct index_search at = index_search(&model->objects_by_path, path_hash);
    if (!index_next(&at) || position >= model->objects[at.item].function_count)
        return NONE;
    return model->objects[at.item].functions[position];
}

void model_free(struct model *model)
{
    free(model->sources);
    free(model->functions);
    free(model->calls);
    free(model->objects);
    index_free(&model->sources_by_path);
    index_free(&model->functions_by_key);
    index_free(&model->functions_by_id);
    index_free(&model->objects_by_path);
    scratch_release(&model->memory);
    scratch_release(&model->body_memory);
    scratch_release(&model->passing);
    *model = (struct model){0};
}
