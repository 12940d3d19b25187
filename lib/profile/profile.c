/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "profile/profile.h"

#include "cli/memory.h"
#include "cli/names.h"

#include <stdlib.h>
#include <string.h>

static struct sum_memory *memory_of(struct profile *profile)
{
    if (!profile->memory.lasting.source)
        profile->memory = (struct sum_memory){heap_scratch(), heap_scratch()};
    return &profile->memory;
}

static struct object *find(const struct profile *profile, const struct object *like)
{
    for (struct index_search at = index_search(&profile->by_path, like->path_hash);
         index_next(&at);) {
        struct object *object = &profile->objects[at.item];
        if (object_compare_paths(object, like) == 0 && object_same_build(object, like))
            return object;
    }
    return NULL;
}

const struct object *profile_find(const struct profile *profile, const struct object *like)
{
    return find(profile, like);
}

const struct object *profile_newest(const struct profile *profile, const struct object *like)
{
    const struct object *newest = NULL;
    for (struct index_search at = index_search(&profile->by_path, like->path_hash);
         index_next(&at);) {
        const struct object *object = &profile->objects[at.item];
        if (object_compare_paths(object, like) == 0 && (!newest || object_is_newer(object, newest)))
            newest = object;
    }
    return newest;
}

bool profile_mixes_builds(const struct profile *profile)
{
    for (size_t i = 0; i < profile->object_count; i++)
        if (profile_newest(profile, &profile->objects[i]) != &profile->objects[i])
            return true;
    return false;
}

static bool is_absolute(const struct object *object)
{
    return object->table.gcda_path[0] == '/';
}

void profile_add_object(struct profile *profile, const struct object *object)
{
    struct sum_memory *memory = memory_of(profile);
    struct object *sum = find(profile, object);
    if (!sum) {
        index_add(&profile->by_path, object->path_hash, profile->object_count);
        *APPEND(profile->objects, profile->object_count) = sum_start(object, memory);
        return;
    }
    sum_add(sum, object, memory);
    if (is_absolute(object) && !is_absolute(sum))
        object_set_path(sum, scratch_text(&memory->lasting, object->table.gcda_path));
}

void profile_add_row(struct profile *profile, const struct row *row)
{
    const struct row *last = profile->row_count ? &profile->rows[profile->row_count - 1] : NULL;
    struct row copy = row_copy(row, last, &memory_of(profile)->lasting);
    *APPEND(profile->rows, profile->row_count) = copy;
}

void profile_add(struct profile *profile, const struct profile *other)
{
    for (size_t i = 0; i < other->object_count; i++)
        profile_add_object(profile, &other->objects[i]);
    for (size_t i = 0; i < other->row_count; i++)
        profile_add_row(profile, &other->rows[i]);
}

void profile_add_build(struct profile *builds, const struct object *object)
{
    struct object build = object_without_counts(object);
    profile_add_object(builds, &build);
}

void profile_add_builds(struct profile *builds, const struct profile *other)
{
    for (size_t i = 0; i < other->object_count; i++)
        profile_add_build(builds, &other->objects[i]);
}

static uint64_t build_hash(const struct object *object)
{
    return index_hash_text(name_base(object->table.gcda_path)) + object->table.checksum;
}

/* The one object of the same build whose full path ends as this one's does, or null. */
static struct object *full_form_of(const struct profile *profile, const struct index *absolute,
                                   const struct object *relative, bool needs_same_stamp)
{
    struct object *found = NULL;
    for (struct index_search at = index_search(absolute, build_hash(relative)); index_next(&at);) {
        struct object *object = &profile->objects[at.item];
        if (!name_has_tail(object->table.gcda_path, relative->table.gcda_path) ||
            !object_same_build(object, relative) ||
            (needs_same_stamp && object->table.stamp != relative->table.stamp))
            continue;
        if (found)
            return NULL;
        found = object;
    }
    return found;
}

static void join_relative_objects(struct profile *profile)
{
    struct index absolute = {0};
    for (size_t i = 0; i < profile->object_count; i++)
        if (is_absolute(&profile->objects[i]))
            index_add(&absolute, build_hash(&profile->objects[i]), i);

    for (size_t i = 0; i < profile->object_count; i++) {
        struct object *object = &profile->objects[i];
        if (is_absolute(object))
            continue;
        struct object *full = full_form_of(profile, &absolute, object, true);
        if (!full)
            full = full_form_of(profile, &absolute, object, false);
        if (full) {
            sum_add(full, object, memory_of(profile));
            sum_free(object);
            object->table.gcda_path = NULL;
        }
    }
    index_free(&absolute);

    size_t kept = 0;
    for (size_t i = 0; i < profile->object_count; i++)
        if (profile->objects[i].table.gcda_path)
            profile->objects[kept++] = profile->objects[i];
    profile->object_count = kept;
}

static int object_order(const void *a, const void *b)
{
    int order = object_compare_paths(a, b);
    return order ? order : object_is_newer(a, b) - object_is_newer(b, a);
}

static int row_order(const void *a, const void *b)
{
    return row_compare(a, b);
}

void profile_settle(struct profile *profile)
{
    join_relative_objects(profile);
    if (profile->object_count)
        qsort(profile->objects, profile->object_count, sizeof *profile->objects, object_order);
    if (profile->row_count)
        qsort(profile->rows, profile->row_count, sizeof *profile->rows, row_order);

    index_free(&profile->by_path);
    for (size_t i = 0; i < profile->object_count; i++) {
        sum_settle(&profile->objects[i]);
        index_add(&profile->by_path, profile->objects[i].path_hash, i);
    }
}

const char *profile_drop_older_builds(struct profile *profile)
{
    const char *path = NULL;
    size_t kept = 0;
    for (size_t i = 0; i < profile->object_count; i++) {
        struct object *object = &profile->objects[i];
        if (i + 1 < profile->object_count && object_compare_paths(object, object + 1) == 0) {
            path = path ? path : object->table.gcda_path;
            sum_free(object);
        } else {
            profile->objects[kept++] = *object;
        }
    }
    profile->object_count = kept;
    if (path)
        profile_settle(profile);
    return path;
}

void profile_free(struct profile *profile)
{
    for (size_t i = 0; i < profile->object_count; i++)
        sum_free(&profile->objects[i]);
    free(profile->objects);
    free(profile->rows);
    index_free(&profile->by_path);
    scratch_release(&profile->memory.lasting);
    scratch_release(&profile->memory.passing);
    *profile = (struct profile){0};
}
