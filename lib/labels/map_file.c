/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "labels/map_file.h"

#include "cli/memory.h"

#include <stdlib.h>

static void write_numbers(struct writer *writer, struct numbers numbers)
{
    writer_varint(writer, numbers.count);
    for (size_t i = 0; i < numbers.count; i++)
        writer_varint(writer, numbers.items[i] - (i ? numbers.items[i - 1] : 0));
}

static struct index index_tables(const struct object *objects, size_t count)
{
    struct index by_hash = {0};
    for (size_t i = 0; i < count; i++)
        index_add(&by_hash, objects[i].table_hash, i);
    return by_hash;
}

static void write_objects(struct writer *writer, const struct label_map *map,
                          const struct profile *profile)
{
    struct index in_profile = index_tables(profile->objects, profile->object_count);
    struct writer table = {.scratch = writer->scratch};
    writer_varint(writer, map->object_count);
    for (const struct map_object *at = map->objects; at < map->objects + map->object_count; at++) {
        struct index_search place = index_search(&in_profile, at->table_hash);
        bool is_there = index_next(&place);
        writer_varint(writer, is_there ? place.item + 1 : 0);
        if (is_there)
            continue;
        table.size = 0;
        object_write_table(&table, &(struct object){.table = at->table});
        writer_blob(writer, writer_span(&table));
        writer_signed(writer, at->compiled);
    }
    index_free(&in_profile);
}

void label_map_write(struct writer *writer, const struct label_map *map,
                     const struct profile *profile)
{
    write_objects(writer, map, profile);
    writer_varint(writer, map->path_count);
    for (const struct map_path *path = map->paths; path < map->paths + map->path_count; path++) {
        writer_varint(writer, path->object);
        writer_varint(writer, path->function);
        writer_blob(writer, path->arcs);
    }
    writer_varint(writer, map->module_count);
    for (size_t i = 0; i < map->module_count; i++)
        write_numbers(writer, map->modules[i].objects);
    writer_varint(writer, map->label_count);
    for (size_t i = 0; i < map->label_count; i++)
        writer_string(writer, map->labels[i].name);
    for (size_t i = 0; i < map->label_count; i++) {
        write_numbers(writer, map->labels[i].paths);
        write_numbers(writer, map->labels[i].modules);
        write_numbers(writer, map->labels[i].outer);
    }
}

/* From the file's numbers of one kind of item to the map's. */
static struct numbers start_items(struct cursor *cursor, struct scratch *scratch)
{
    uint32_t count = cursor_count(cursor);
    return (struct numbers){SCRATCH_ARRAY(scratch, uint32_t, count), count};
}

static void read_numbers(struct cursor *cursor, struct numbers known, struct numbers *into)
{
    for (uint32_t left = cursor_count(cursor), number = 0; left; left--) {
        number += cursor_below(cursor, known.count - number);
        if (cursor->error)
            return;
        numbers_add(into, known.items[number]);
    }
}

static uint32_t read_object(struct cursor *cursor, struct label_map *map,
                            const struct contents *contents)
{
    uint32_t place = cursor_below(cursor, contents->object_count + 1);
    if (place)
        return label_map_object(map, &contents->objects[place - 1]);
    struct table table;
    struct cursor part = cursor_part(cursor, cursor_count(cursor));
    if (table_read(&part, &table))
        table_check(&part, &table);
    if (!cursor_join(cursor, &part))
        return 0;
    struct object object = object_of_table(&table, 0);
    object.compiled = cursor_signed(cursor);
    return label_map_object(map, &object);
}

static uint32_t read_path(struct cursor *cursor, struct label_map *map, struct numbers objects)
{
    uint32_t object = cursor_below(cursor, objects.count);
    if (cursor->error)
        return 0;
    struct map_path path = {.object = objects.items[object]};
    path.function = cursor_below(cursor, map->objects[path.object].table.function_count);
    path.arcs = cursor_blob(cursor);
    return cursor->error ? 0 : label_map_path(map, path);
}

bool label_map_read(struct label_map *map, const struct contents *contents, struct scratch *scratch,
                    struct fault *fault)
{
    struct cursor cursor = contents_labels(contents);
    struct numbers objects = start_items(&cursor, scratch);
    for (size_t i = 0; i < objects.count && !cursor.error; i++)
        objects.items[i] = read_object(&cursor, map, contents);
    struct numbers paths = start_items(&cursor, scratch);
    for (size_t i = 0; i < paths.count && !cursor.error; i++)
        paths.items[i] = read_path(&cursor, map, objects);
    struct numbers modules = start_items(&cursor, scratch);
    for (size_t i = 0; i < modules.count && !cursor.error; i++) {
        struct numbers members = {0};
        read_numbers(&cursor, objects, &members);
        modules.items[i] = label_map_module(map, members);
        free(members.items);
    }
    struct numbers labels = start_items(&cursor, scratch);
    for (size_t i = 0; i < labels.count && !cursor.error; i++)
        labels.items[i] = label_map_label(map, cursor_string(&cursor));
    for (size_t i = 0; i < labels.count && !cursor.error; i++) {
        struct map_label *label = &map->labels[labels.items[i]];
        read_numbers(&cursor, paths, &label->paths);
        read_numbers(&cursor, modules, &label->modules);
        read_numbers(&cursor, labels, &label->outer);
    }
    return !cursor.error || fault_of_cursor(fault, &cursor);
}
