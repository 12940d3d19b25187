/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "labels/map.h"

#include "base/checksum.h"
#include "cli/memory.h"
#include "cli/number.h"

#include <stdlib.h>
#include <string.h>

void numbers_add(struct numbers *numbers, uint32_t number)
{
    if (!numbers->count || numbers->items[numbers->count - 1] != number)
        *APPEND(numbers->items, numbers->count) = number;
}

static int number_order(const void *a, const void *b)
{
    return ORDER(*(const uint32_t *)a, *(const uint32_t *)b);
}

void numbers_sort(struct numbers *numbers)
{
    size_t kept = 1;
    while (kept < numbers->count && numbers->items[kept - 1] < numbers->items[kept])
        kept++;
    if (kept >= numbers->count)
        return;
    qsort(numbers->items, numbers->count, sizeof *numbers->items, number_order);
    kept = 1;
    for (size_t i = 1; i < numbers->count; i++)
        if (numbers->items[i] != numbers->items[kept - 1])
            numbers->items[kept++] = numbers->items[i];
    numbers->count = kept;
}

void path_find_blocks(const struct map_path *path, const struct graph *graph, bool *entered)
{
    memset(entered, 0, graph->block_count * sizeof *entered);
    for (uint32_t i = 0; i < graph->arc_count; i++) {
        if (!path_has_arc(path, i))
            continue;
        entered[graph->arcs[i].to] = true;
        entered[GRAPH_ENTRY] |= graph->arcs[i].from == GRAPH_ENTRY;
    }
}

struct label_map label_map_start(void)
{
    return (struct label_map){.memory = heap_scratch()};
}

uint32_t label_map_object(struct label_map *map, const struct object *object)
{
    struct index_search at = index_search(&map->objects_by_hash, object->table_hash);
    if (index_next(&at)) {
        struct map_object *known = &map->objects[at.item];
        known->compiled = object->compiled > known->compiled ? object->compiled : known->compiled;
        return (uint32_t)at.item;
    }
    struct table table = object->table;
    table.gcda_path = scratch_text(&map->memory, table.gcda_path);
    table.directory = scratch_text(&map->memory, table.directory);
    table.functions = scratch_copy(&map->memory, table.functions);
    table.notebook = scratch_copy(&map->memory, table.notebook);
    index_add(&map->objects_by_hash, object->table_hash, map->object_count);
    *APPEND(map->objects, map->object_count) =
        (struct map_object){table, object->table_hash, object->compiled};
    return (uint32_t)map->object_count - 1;
}

static int path_order(const void *first, const void *second)
{
    const struct map_path *a = first, *b = second;
    return a->object != b->object         ? ORDER(a->object, b->object)
           : a->function != b->function   ? ORDER(a->function, b->function)
           : a->arcs.size != b->arcs.size ? ORDER(a->arcs.size, b->arcs.size)
           : a->arcs.size                 ? memcmp(a->arcs.bytes, b->arcs.bytes, a->arcs.size)
                                          : 0;
}

uint32_t label_map_path(struct label_map *map, struct map_path path)
{
    uint64_t hash = checksum_after((uint64_t)path.object << 32 | path.function, path.arcs);
    for (struct index_search at = index_search(&map->paths_by_hash, hash); index_next(&at);)
        if (path_order(&map->paths[at.item], &path) == 0)
            return (uint32_t)at.item;
    path.arcs = scratch_copy(&map->memory, path.arcs);
    index_add(&map->paths_by_hash, hash, map->path_count);
    *APPEND(map->paths, map->path_count) = path;
    return (uint32_t)map->path_count - 1;
}

uint32_t label_map_module(struct label_map *map, struct numbers objects)
{
    struct map_module module = {0};
    for (size_t i = 0; i < objects.count; i++)
        module.hash += map->objects[objects.items[i]].table_hash;
    struct index_search at = index_search(&map->modules_by_hash, module.hash);
    if (index_next(&at))
        return (uint32_t)at.item;
    for (size_t i = 0; i < objects.count; i++)
        numbers_add(&module.objects, objects.items[i]);
    index_add(&map->modules_by_hash, module.hash, map->module_count);
    *APPEND(map->modules, map->module_count) = module;
    return (uint32_t)map->module_count - 1;
}

uint32_t label_map_label(struct label_map *map, const char *name)
{
    uint64_t hash = index_hash_text(name);
    for (struct index_search at = index_search(&map->labels_by_name, hash); index_next(&at);)
        if (strcmp(map->labels[at.item].name, name) == 0)
            return (uint32_t)at.item;
    index_add(&map->labels_by_name, hash, map->label_count);
    *APPEND(map->labels, map->label_count) =
        (struct map_label){.name = scratch_text(&map->memory, name)};
    return (uint32_t)map->label_count - 1;
}

/* A label that comes up in many runs keeps taking the same paths. */
void label_map_add_path(struct label_map *map, uint32_t label, uint32_t path)
{
    enum { WORTH_SORTING = 4096 };
    struct map_label *taker = &map->labels[label];
    numbers_add(&taker->paths, path);
    if (taker->paths.count < 2 * taker->paths_when_sorted + WORTH_SORTING)
        return;
    numbers_sort(&taker->paths);
    taker->paths_when_sorted = taker->paths.count;
}

struct sorting {
    const char *items;
    size_t size;
    int (*order)(const void *a, const void *b);
};

static int place_order(const void *a, const void *b, void *context)
{
    const struct sorting *sorting = context;
    return sorting->order(sorting->items + *(const uint32_t *)a * sorting->size,
                          sorting->items + *(const uint32_t *)b * sorting->size);
}

/* Sorts an array, and returns where each item has gone. */
static uint32_t *sort_items(void *items, size_t count, size_t size,
                            int (*order)(const void *a, const void *b))
{
    uint32_t *sources = xcalloc(count, sizeof *sources), *places = xcalloc(count, sizeof *places);
    char *copy = xcalloc(count, size);
    for (uint32_t i = 0; i < count; i++) {
        sources[i] = i;
        memcpy(copy + i * size, (char *)items + i * size, size);
    }
    qsort_r(sources, count, sizeof *sources, place_order, &(struct sorting){copy, size, order});
    for (uint32_t i = 0; i < count; i++) {
        memcpy((char *)items + i * size, copy + sources[i] * size, size);
        places[sources[i]] = i;
    }
    free(copy);
    free(sources);
    return places;
}

static void renumber(struct numbers *numbers, const uint32_t *places)
{
    for (size_t i = 0; i < numbers->count; i++)
        numbers->items[i] = places[numbers->items[i]];
    numbers_sort(numbers);
}

static int object_order(const void *a, const void *b)
{
    return ORDER(((const struct map_object *)a)->table_hash,
                 ((const struct map_object *)b)->table_hash);
}

static int module_order(const void *a, const void *b)
{
    return ORDER(((const struct map_module *)a)->hash, ((const struct map_module *)b)->hash);
}

static int label_order(const void *a, const void *b)
{
    return strcmp(((const struct map_label *)a)->name, ((const struct map_label *)b)->name);
}

static void free_indexes(struct label_map *map)
{
    index_free(&map->objects_by_hash);
    index_free(&map->paths_by_hash);
    index_free(&map->modules_by_hash);
    index_free(&map->labels_by_name);
}

void label_map_settle(struct label_map *map)
{
    free_indexes(map);
    uint32_t *objects =
        sort_items(map->objects, map->object_count, sizeof *map->objects, object_order);
    for (size_t i = 0; i < map->path_count; i++)
        map->paths[i].object = objects[map->paths[i].object];
    for (size_t i = 0; i < map->module_count; i++)
        renumber(&map->modules[i].objects, objects);
    uint32_t *paths = sort_items(map->paths, map->path_count, sizeof *map->paths, path_order);
    uint32_t *modules =
        sort_items(map->modules, map->module_count, sizeof *map->modules, module_order);
    uint32_t *labels = sort_items(map->labels, map->label_count, sizeof *map->labels, label_order);
    for (size_t i = 0; i < map->label_count; i++) {
        renumber(&map->labels[i].paths, paths);
        renumber(&map->labels[i].modules, modules);
        renumber(&map->labels[i].outer, labels);
    }
    free(objects);
    free(paths);
    free(modules);
    free(labels);
}

void label_map_free(struct label_map *map)
{
    for (size_t i = 0; i < map->label_count; i++) {
        free(map->labels[i].paths.items);
        free(map->labels[i].modules.items);
        free(map->labels[i].outer.items);
    }
    for (size_t i = 0; i < map->module_count; i++)
        free(map->modules[i].objects.items);
    free(map->objects);
    free(map->paths);
    free(map->modules);
    free(map->labels);
    free_indexes(map);
    scratch_release(&map->memory);
}
