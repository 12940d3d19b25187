/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which code each label reached: all that a report on tests needs, and what a .dpi keeps of labels.
 *
 * A "path" is a function with the set of its arcs that ran. Tests take few different paths through
 * a function, so each path is held once, and a label is a list of paths. */
#ifndef ARCTALLY_LABELS_MAP_H
#define ARCTALLY_LABELS_MAP_H

#include "counts/flow.h"
#include "profile/index.h"
#include "profile/object.h"

/* A growing list. Start with zeros. */
struct numbers {
    uint32_t *items;
    size_t count;
};

struct map_object {
    struct table table;
    uint64_t table_hash;
    int64_t compiled;
};

struct map_path {
    uint32_t object, function;
    struct span arcs; /* A bit for each arc of the function's graph. */
};

static inline bool path_has_arc(const struct map_path *path, uint32_t arc)
{
    return arc / 8 < path->arcs.size && path->arcs.bytes[arc / 8] >> arc % 8 & 1;
}

/* Says for each block of the function's graph whether the path entered it. */
void path_find_blocks(const struct map_path *path, const struct graph *graph, bool *entered);

/* The objects of one executable or shared library. */
struct map_module {
    uint64_t hash;
    struct numbers objects;
};

struct map_label {
    const char *name; /* Empty for what ran outside any label. */
    struct numbers paths;
    struct numbers modules; /* Those that were loaded while it was in force. */
    /* The own labels of the processes in which arctally_label set this one. */
    struct numbers outer;
    size_t paths_when_sorted;
};

/* Start with label_map_start. It owns all that it points to. */
struct label_map {
    struct map_object *objects;
    struct map_path *paths;
    struct map_module *modules;
    struct map_label *labels;
    size_t object_count, path_count, module_count, label_count;

    struct index objects_by_hash, paths_by_hash, modules_by_hash, labels_by_name;
    struct scratch memory;
};

struct label_map label_map_start(void);

/* Each finds the item, or adds a copy of it, and returns its number. */
uint32_t label_map_object(struct label_map *map, const struct object *object);
uint32_t label_map_path(struct label_map *map, struct map_path path);
uint32_t label_map_module(struct label_map *map, struct numbers objects);
uint32_t label_map_label(struct label_map *map, const char *name);

void label_map_add_path(struct label_map *map, uint32_t label, uint32_t path);

/* Call it before reading the map, and add nothing more. Puts everything in an order that does not
 * depend on that of the inputs: labels by name, and paths by object and function. Lists are sorted,
 * with no repeats. */
void label_map_settle(struct label_map *map);

void label_map_free(struct label_map *map);

void numbers_add(struct numbers *numbers, uint32_t number);
void numbers_sort(struct numbers *numbers);

#endif
