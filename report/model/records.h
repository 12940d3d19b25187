/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a model is made of. model.h fills these in. */
#ifndef ARCTALLY_REPORT_MODEL_RECORDS_H
#define ARCTALLY_REPORT_MODEL_RECORDS_H

#include "profile/index.h"
#include "profile/object.h"
#include "profile/outline.h"
#include "profile/rename.h"
#include "report/model/order.h"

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
    struct place place; /* Its first line; for one with no line, a neighbour's. */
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
    bool with_calls, has_value_profiles, has_coverage_objects;

    const struct renaming *renaming;
    struct index sources_by_path, functions_by_key, functions_by_id, objects_by_path;
    struct scratch memory, body_memory, passing;
};

/* Its runs are tests, and no training for PGO. */
static inline bool model_is_for_coverage(const struct model *model)
{
    return model->has_coverage_objects && !model->has_value_profiles;
}

static inline bool function_was_reached(const struct function *function)
{
    return function->work || function->heat || function->calls;
}

#endif
