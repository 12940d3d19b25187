/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The input is a .dpi with a label map. A map that is read must be written so that it reads again.
 */
#include "tests/fuzz/fuzz.h"

#include "labels/map_file.h"
#include "profile/reader.h"

#include <stdlib.h>

static void follow_paths(const struct label_map *map, struct scratch *scratch)
{
    for (const struct map_path *path = map->paths; path < map->paths + map->path_count; path++) {
        struct table_walk walk = table_walk(&map->objects[path->object].table);
        while (table_next(&walk) && walk.function.number < path->function)
            continue;
        struct graph graph;
        if (graph_read(&walk.function, &graph, scratch))
            path_find_blocks(path, &graph, SCRATCH_ARRAY(scratch, bool, graph.block_count));
    }
}

static void write_and_read(const struct label_map *map, struct scratch *scratch)
{
    struct writer writer = {.scratch = scratch};
    label_map_write(&writer, map, &(struct profile){0});
    struct contents contents = {.labels = writer_span(&writer)};
    struct label_map copy = label_map_start();
    if (!label_map_read(&copy, &contents, scratch, &(struct fault){0}) ||
        copy.label_count != map->label_count)
        abort();
    label_map_free(&copy);
}

static bool has_small_objects(const struct label_map *map)
{
    for (size_t i = 0; i < map->object_count; i++)
        if (!fuzz_is_small(&map->objects[i].table))
            return false;
    return true;
}

void fuzz(struct span input, struct scratch *scratch)
{
    struct reader reader = {0};
    struct contents contents;
    struct fault fault = {0};
    struct label_map map = label_map_start();
    if (input_kind_of(input) == INPUT_DPI &&
        reader_read(&reader, "input", "input.gcda", input, &contents, &fault) &&
        label_map_read(&map, &contents, scratch, &fault) && has_small_objects(&map)) {
        label_map_settle(&map);
        follow_paths(&map, scratch);
        write_and_read(&map, scratch);
    }
    label_map_free(&map);
    fault_clear(&fault);
    reader_free(&reader);
}
