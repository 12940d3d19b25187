/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "delivery/released_receipts.h"

#include "base/checksum.h"
#include "cli/memory.h"
#include "cli/names.h"
#include "counts/packed.h"
#include "format/segment.h"
#include "store/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { VERSION = 1, SEGMENT_RECEIPT = 1, SEGMENT_INDEX = 2 };
enum { HEADER_SIZE = SEGMENT_MAGIC_SIZE + 4, FOOTER_SIZE = 8 };

/* A .dyn lies one or two folders below its spool. */
enum { DEEPEST_INPUT = 2 };

struct receipt_file {
    char *path;
    uint64_t size;        /* 0 if there is no such file. */
    struct index offsets; /* From the id of an input to its receipt. */
};

struct receipt_folder {
    struct stat status;
    struct receipt_file current, next;
    uint64_t journal_id;
};

static void note_damage(struct released_receipts *released, const char *path, uint64_t offset,
                        const char *cause)
{
    if (!released->damage)
        released->damage = xasprintf(
            "%s: corrupt at offset %zu: %s; without it nobody knows what was delivered: use -o, "
            "or delete its folder and the .gcda files and merge again",
            path, (size_t)offset, cause);
}

/* On damage, the cursor has an error. */
static struct cursor read_segment(struct window *window, uint64_t offset, uint64_t file_size,
                                  uint32_t id)
{
    struct cursor cursor = cursor_over(window_read_segment(window, offset, file_size));
    struct segment segment;
    if (segment_next(&cursor, &segment) && segment.id == id)
        return segment.body;
    cursor_fail(&cursor, "a segment is out of place");
    return cursor;
}

static void read_index(struct released_receipts *released, struct receipt_file *file,
                       struct window *window)
{
    struct cursor cursor = cursor_over(window_read(window, 0, HEADER_SIZE));
    if (!segment_read_header(&cursor, RELEASED_RECEIPTS_MAGIC, VERSION)) {
        note_damage(released, file->path, 0, cursor.error);
        return;
    }
    cursor = cursor_over(window_read(window, file->size - FOOTER_SIZE, FOOTER_SIZE));
    uint64_t start = cursor_u64(&cursor), offset = HEADER_SIZE;
    cursor = read_segment(window, start, file->size, SEGMENT_INDEX);
    for (uint32_t left = cursor_count(&cursor); left && !cursor.error; left--) {
        index_add(&file->offsets, cursor_u64(&cursor), offset);
        offset += cursor_u64(&cursor);
        cursor_span(&cursor, 2 * sizeof(uint64_t));
    }
    if (cursor.error)
        note_damage(released, file->path, start < file->size ? start : file->size - FOOTER_SIZE,
                    cursor.error);
}

static struct receipt_file open_file(struct released_receipts *released, const char *folder,
                                     const char *name)
{
    struct receipt_file file = {.path = name_join(folder, name)};
    struct window window = {.fd = file_open(file.path, O_RDONLY)};
    struct stat status = {0};
    int error = window.fd < 0 ? -window.fd : file_status(window.fd, &status);
    file.size = (uint64_t)status.st_size;
    if (!error)
        read_index(released, &file, &window);
    else if (error != ENOENT && !released->damage)
        released->damage = xasprintf("%s: cannot read it: %s", file.path, strerror(error));
    if (window.fd >= 0)
        close(window.fd);
    window_free(&window);
    return file;
}

/* 0 if no merge was interrupted. */
static uint64_t read_journal_id(const char *folder)
{
    struct scratch scratch = heap_scratch();
    char *path = name_join(folder, "journal");
    struct span journal;
    uint64_t id = file_load(path, &scratch, &journal) ? 0 : checksum(journal) | 1;
    free(path);
    scratch_release(&scratch);
    return id;
}

/* Returns the number of the folder plus one, or 0 if there is none of that name. */
static size_t open_folder(struct released_receipts *released, const char *name)
{
    struct receipt_folder folder = {0};
    if (stat(name, &folder.status) != 0 || !S_ISDIR(folder.status.st_mode))
        return 0;
    for (size_t i = 0; i < released->count; i++)
        if (file_is_same(&released->folders[i].status, &folder.status))
            return i + 1;
    char *real = realpath(name, NULL);
    folder.current = open_file(released, real ? real : name, "receipts");
    folder.journal_id = read_journal_id(name);
    if (folder.journal_id)
        folder.next = open_file(released, real ? real : name, "receipts.next");
    free(real);
    *APPEND(released->folders, released->count) = folder;
    return released->count;
}

static bool has_receipt(const struct receipt_folder *folder, uint64_t id)
{
    return index_has(&folder->current.offsets, id) || index_has(&folder->next.offsets, id);
}

/* The nearest folder above the input that has a receipt for it, or null. */
static const struct receipt_folder *find_folder(struct released_receipts *released,
                                                const char *path, uint64_t id)
{
    static const char *const places[DEEPEST_INPUT + 1] = {".merge", "../.merge", "../../.merge"};
    struct stat status;
    char *real = lstat(path, &status) == 0 && S_ISLNK(status.st_mode) ? realpath(path, NULL) : NULL;
    char *parent = name_folder(real ? real : path);
    size_t found = 0;
    for (size_t up = 0; !found && up <= DEEPEST_INPUT; up++) {
        char *name = name_join(parent, places[up]);
        struct index_search known = index_search(&released->by_name, index_hash_text(name));
        if (!index_next(&known)) {
            known.item = open_folder(released, name);
            index_add(&released->by_name, known.hash, known.item);
        }
        if (known.item && has_receipt(&released->folders[known.item - 1], id))
            found = known.item;
        free(name);
    }
    free(parent);
    free(real);
    return found ? &released->folders[found - 1] : NULL;
}

/* The input's objects as they were delivered. */
struct delivered {
    struct object *objects;
    size_t count;
    bool is_up_to_date;
};

static bool have_same_counts(const struct object *a, const struct object *b)
{
    return a->summary.runs == b->summary.runs && a->packed.size == b->packed.size &&
           (!a->packed.size || memcmp(a->packed.bytes, b->packed.bytes, a->packed.size) == 0);
}

/* An item for another path is of a merge with another --remap. */
static struct delivered read_items(struct cursor *cursor, const struct contents *contents,
                                   struct scratch *scratch)
{
    struct delivered delivered = {SCRATCH_ARRAY(scratch, struct object, contents->object_count), 0,
                                  true};
    for (uint64_t least = 0; cursor_left(cursor);) {
        uint64_t place = cursor_varint(cursor), path_hash = cursor_u64(cursor);
        struct gcda_summary summary = {.runs = cursor_signed(cursor)};
        summary.sum_max = cursor_signed(cursor);
        struct span packed = cursor_blob(cursor);
        if (place < least || place >= contents->object_count ||
            contents->objects[place].path_hash != path_hash)
            continue;
        least = place + 1;
        struct object *object = &delivered.objects[delivered.count++];
        *object = contents->objects[place];
        object->summary = summary;
        object->packed = packed;
        struct cursor counts = cursor_over(packed);
        if (!packed_check(&counts, &object->table.shape))
            cursor_fail(cursor, "a receipt does not fit its input");
        delivered.is_up_to_date &= have_same_counts(object, &contents->objects[place]);
    }
    return delivered;
}

/* A receipt does not say which version of a .dyn it is of. This one is the earliest that it can be.
 */
static struct run_list earliest_version(const struct contents *contents,
                                        const struct delivered *delivered, struct scratch *scratch)
{
    struct run *run = SCRATCH_ARRAY(scratch, struct run, 1);
    run->id = contents->id;
    for (size_t i = 0; i < delivered->count; i++) {
        const struct object *object = &delivered->objects[i];
        run->processes =
            object->summary.runs > run->processes ? object->summary.runs : run->processes;
        run->work = count_add(run->work, object_work(object));
    }
    return (struct run_list){run, 1};
}

static void stage(struct released_receipts *released, const struct receipt_file *file,
                  struct source source, const struct contents *contents, struct staging *staging,
                  struct scratch *scratch)
{
    struct index_search offset = index_search(&file->offsets, contents->id);
    if (!index_next(&offset))
        return;
    struct window window = {.fd = file_open(file->path, O_RDONLY)};
    struct cursor cursor = read_segment(&window, offset.item, file->size, SEGMENT_RECEIPT);
    struct delivered delivered = read_items(&cursor, contents, scratch);
    if (contents->input.kind == INPUT_DYN && !delivered.is_up_to_date)
        source.runs = earliest_version(contents, &delivered, scratch);
    if (cursor.error)
        note_damage(released, file->path, offset.item, cursor.error);
    else
        staging_add(staging, &source, delivered.objects, delivered.count);
    if (window.fd >= 0)
        close(window.fd);
    window_free(&window);
}

void released_receipts_stage(struct released_receipts *released, const struct contents *contents,
                             struct run_list runs, struct staging *staging, struct scratch *scratch)
{
    pthread_mutex_lock(&released->lock);
    const struct receipt_folder *folder = find_folder(released, contents->input.path, contents->id);
    if (folder) {
        struct source source = {contents->input.path, runs, .journal_id = folder->journal_id};
        source.kind = folder->next.size ? SOURCE_RECEIPT_UNLESS_MARKED : SOURCE_RECEIPT;
        stage(released, &folder->current, source, contents, staging, scratch);
        source.kind = SOURCE_RECEIPT_IF_MARKED;
        stage(released, &folder->next, source, contents, staging, scratch);
    }
    pthread_mutex_unlock(&released->lock);
}

void released_receipts_free(struct released_receipts *released)
{
    for (size_t i = 0; i < released->count; i++) {
        struct receipt_folder *folder = &released->folders[i];
        free(folder->current.path);
        free(folder->next.path);
        index_free(&folder->current.offsets);
        index_free(&folder->next.offsets);
    }
    free(released->folders);
    free(released->damage);
    index_free(&released->by_name);
}
