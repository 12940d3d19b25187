/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A profile as people think of it: functions, their blocks and their calls, with names and lines.
 *
 *     struct model model = model_start(&renaming, with_calls);
 *     for each object: model_add(&model, object, &outline);
 *     model_finish(&model);
 *
 * The copies that several objects have of one inline or static function are one function here. A
 * model owns all that it points to, and belongs to one thread. */
#ifndef ARCTALLY_REPORT_MODEL_H
#define ARCTALLY_REPORT_MODEL_H

#include "profile/index.h"
#include "profile/object.h"
#include "profile/rename.h"
#include "report/model/order.h"
#include "report/model/outline.h"

/* The entry and the exit come first, and are no code. */
enum { FIRST_BLOCK = GRAPH_EXIT + 1 };

struct source {
    const char *path;
    int64_t compiled; /* By the oldest of its objects, in milliseconds since 1970. */
};

struct place {
    uint32_t source, line;
};

/* A real edge out of a block. */
struct way {
    uint32_t to;
    int64_t count;
};

struct block {
    int64_t count;
    struct place place; /* Its first line; for one with no line, where control came from. */
    uint32_t last_line;
    uint32_t way_count;
    struct way *ways;
};

struct block_line {
    uint32_t block;
    struct place place;
};

/* One flow graph of a function. Copies that were compiled differently may have different ones. */
struct body {
    struct body *next;
    uint32_t cfg_checksum;
    uint32_t counter_count, block_count, line_count; /* There are no blocks without a graph. */
    int64_t *counters;
    struct block *blocks;
    struct block_line *lines;
};

struct function {
    const char *symbol; /* Made up of the object and the ident, unless `is_named`. */
    const char *name;   /* Use model_name. */
    const char *object; /* The .gcda of its first copy. */
    struct place place;
    uint32_t end_line;
    uint32_t ident, lineno_checksum;
    bool is_named, is_public, is_artificial;

    int64_t calls; /* Known if it is named. */
    int64_t work;  /* The sum of its arc counters. */
    int64_t heat;  /* Block executions if it is named, and otherwise its work. */
    uint32_t block_count, blocks_reached;
    struct body *bodies;
};

/* All calls of one callee from one line. */
struct call {
    uint32_t caller, callee;
    const char *symbol; /* Of a callee that is not in the model, or null if it is unknown. */
    struct place place;
    bool is_indirect;
    uint32_t target_id; /* What an indirect call recorded, until the model is finished. */
    int64_t count;
};

struct model_object {
    uint32_t function_count;
    uint32_t *functions; /* The model's number for each of the table's. */
};

struct model {
    struct source *sources;
    struct function *functions;
    struct call *calls; /* Sorted by caller. */
    struct model_object *objects;
    size_t source_count, function_count, call_count, object_count;

    int64_t heat, work;
    size_t reached, unnamed;   /* Functions. */
    size_t idle_objects;       /* They have functions, and no count. */
    size_t objects_sans_calls; /* Their direct calls are not known. */
    bool with_calls, has_value_profiles;

    const struct renaming *renaming;
    struct index sources_by_path, functions_by_key, functions_by_id, objects_by_path;
    struct scratch memory, body_memory, passing;
};

/* The renaming, which must outlive the model, moves the sources as it does the .gcda files. */
struct model model_start(const struct renaming *renaming, bool with_calls);

/* The object is unpacked. */
void model_add(struct model *model, const struct object *object, const struct outline *outline);

void model_finish(struct model *model);

/* Demangled. */
const char *model_name(struct model *model, uint32_t function);
const char *model_callee_name(struct model *model, const struct call *call);

/* Null for NONE. */
const char *model_path(const struct model *model, uint32_t source);

/* NONE if the model has no such file. */
uint32_t model_find_source(const struct model *model, const char *path);

/* The function that an object's table has at `position`, or NONE. */
uint32_t model_function_at(const struct model *model, uint64_t path_hash, uint32_t position);

void model_free(struct model *model);

static inline bool function_was_reached(const struct function *function)
{
    return function->work || function->heat || function->calls;
}

#endif
