/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "delivery/staging.h"

#include "cli/memory.h"
#include "cli/names.h"
#include "store/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_BUFFERED = 1 << 20, LONGEST_ITEM_HEAD = 5 * 10 };

struct staging staging_start(void)
{
    return (struct staging){
        .lock = PTHREAD_MUTEX_INITIALIZER, .memory = {heap_scratch(), heap_scratch()}, .fd = -1};
}

static struct target *target_of(struct staging *staging, const struct object *object)
{
    for (struct index_search at = index_search(&staging->targets_by_path, object->path_hash);
         index_next(&at);)
        if (strcmp(staging->targets[at.item].path, object->table.gcda_path) == 0)
            return &staging->targets[at.item];
    index_add(&staging->targets_by_path, object->path_hash, staging->target_count);
    struct target *target = APPEND(staging->targets, staging->target_count);
    *target =
        (struct target){.path = scratch_text(&staging->memory.lasting, object->table.gcda_path)};
    return target;
}

static size_t build_of(struct staging *staging, struct target *target, const struct object *object)
{
    for (size_t i = target->build_count; i--;) {
        struct object *build = &target->builds[i];
        if (!object_same_table(build, object) || !object_same_build(build, object))
            continue;
        if (object_is_newer(object, build)) {
            build->compiled = object->compiled;
            build->table.stamp = object->table.stamp;
        }
        return i;
    }
    struct object empty = object_without_counts(object);
    *APPEND(target->builds, target->build_count) = sum_start(&empty, &staging->memory);
    return target->build_count - 1;
}

static void append_item(struct staging *staging, const struct object *object)
{
    struct target *target = target_of(staging, object);
    size_t most = target->size + LONGEST_ITEM_HEAD + object->packed.size;
    if (most > target->capacity) {
        target->capacity = most + most / 2;
        target->buffer = xreallocarray(target->buffer, target->capacity, 1);
    }
    struct writer writer = {
        .bytes = target->buffer, .size = target->size, .capacity = target->capacity};
    writer_varint(&writer, staging->source_count);
    writer_varint(&writer, build_of(staging, target, object));
    writer_signed(&writer, object->summary.runs);
    writer_signed(&writer, object->summary.sum_max);
    writer_blob(&writer, object->packed);
    staging->buffered += writer.size - target->size;
    target->size = writer.size;
}

/* Returns a descriptor, or a negated errno value. */
static int create_temporary(void)
{
    const char *folder = getenv("TMPDIR");
    char *path = name_join(folder && *folder ? folder : P_tmpdir, "arctally-XXXXXX");
    int fd = mkostemp(path, O_CLOEXEC);
    if (fd < 0)
        fd = -errno;
    else
        unlink(path);
    free(path);
    return fd;
}

static void spill(struct staging *staging)
{
    if (staging->fd < 0 && !staging->error) {
        staging->fd = create_temporary();
        staging->error = staging->fd < 0 ? -staging->fd : 0;
    }
    for (size_t i = 0; i < staging->target_count; i++) {
        struct target *target = &staging->targets[i];
        if (target->size && !staging->error) {
            staging->error = file_write(staging->fd, (struct span){target->buffer, target->size},
                                        staging->file_size);
            *APPEND(target->chunks, target->chunk_count) =
                (struct extent){staging->file_size, target->size};
            staging->file_size += target->size;
        }
        free(target->buffer);
        target->buffer = NULL;
        target->size = target->capacity = 0;
    }
    staging->buffered = 0;
}

void staging_add(struct staging *staging, const struct source *source, const struct object *objects,
                 size_t count)
{
    pthread_mutex_lock(&staging->lock);
    for (size_t i = 0; i < count; i++)
        append_item(staging, &objects[i]);
    if (staging->buffered > MOST_BUFFERED)
        spill(staging);

    struct source copy = *source;
    copy.path = scratch_text(&staging->memory.lasting, source->path);
    copy.runs.items = SCRATCH_ARRAY(&staging->memory.lasting, struct run, source->runs.count);
    for (size_t i = 0; i < source->runs.count; i++) {
        copy.runs.items[i] = source->runs.items[i];
        if (source->kind == SOURCE_INPUT)
            index_add(&staging->sources_by_run, copy.runs.items[i].id, staging->source_count);
    }
    *APPEND(staging->sources, staging->source_count) = copy;
    pthread_mutex_unlock(&staging->lock);
}

static int path_order(const void *a, const void *b)
{
    return strcmp(((const struct target *)a)->path, ((const struct target *)b)->path);
}

int staging_finish(struct staging *staging)
{
    if (staging->fd >= 0)
        spill(staging);
    index_free(&staging->targets_by_path);
    if (staging->target_count)
        qsort(staging->targets, staging->target_count, sizeof *staging->targets, path_order);
    return staging->error;
}

struct item_walk staging_items(const struct staging *staging, const struct target *target,
                               struct window *window)
{
    *window = (struct window){staging->fd, .bytes = {target->buffer, target->size}};
    return (struct item_walk){target, window, .cursor = cursor_over(window->bytes)};
}

bool staging_next(struct item_walk *walk)
{
    struct cursor *cursor = &walk->cursor;
    if (!cursor_left(cursor)) {
        if (walk->chunks_done == walk->target->chunk_count)
            return false;
        struct extent chunk = walk->target->chunks[walk->chunks_done++];
        walk->offset = chunk.offset;
        *cursor = cursor_over(window_read(walk->window, chunk.offset, chunk.size));
    }
    struct staged_item *item = &walk->item;
    item->source = cursor_varint(cursor);
    item->build = cursor_varint(cursor);
    item->summary.runs = cursor_signed(cursor);
    item->summary.sum_max = cursor_signed(cursor);
    item->counts.size = cursor_blob(cursor).size;
    item->counts.offset = walk->offset + cursor_offset(cursor) - item->counts.size;
    walk->has_failed = cursor->error != NULL;
    return !walk->has_failed;
}

void staging_free(struct staging *staging)
{
    for (size_t i = 0; i < staging->target_count; i++) {
        free(staging->targets[i].builds);
        free(staging->targets[i].buffer);
        free(staging->targets[i].chunks);
    }
    free(staging->targets);
    free(staging->sources);
    index_free(&staging->targets_by_path);
    index_free(&staging->sources_by_run);
    scratch_release(&staging->memory.lasting);
    scratch_release(&staging->memory.passing);
    if (staging->fd >= 0)
        close(staging->fd);
}
