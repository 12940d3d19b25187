/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "delivery/target.h"

#include "cli/memory.h"
#include "delivery/destination.h"
#include "delivery/recompiled.h"
#include "store/replace.h"

#include <errno.h>

/* Not an errno value. A message has been given. */
enum { REFUSED = -1 };

struct target {
    struct delivery *delivery;
    const struct object *object;
    struct replacement file;
    struct cursor cursor;
    struct gcda gcda;
    bool is_whole;
};

struct delivery delivery_start(uint64_t id, bool set_aside_damaged, bool verbose)
{
    return (struct delivery){id, set_aside_damaged, verbose, .scratch = heap_scratch(),
                             .memory = {heap_scratch(), heap_scratch()}};
}

void delivery_end(struct delivery *delivery)
{
    profile_free(&delivery->newer_builds);
    scratch_release(&delivery->scratch);
    scratch_release(&delivery->memory.lasting);
    scratch_release(&delivery->memory.passing);
}

static struct object stored_object(const struct target *target)
{
    return object_of_gcda(&target->gcda, target->object->table.gcda_path,
                          input_time_of(&target->file.status), target->file.scratch);
}

static bool outdates(const struct object *stored, const struct object *object)
{
    return !object_same_build(stored, object) && object_is_newer(stored, object);
}

static bool is_damaged(const struct target *target)
{
    return target->file.contents.size && !target->is_whole;
}

static int refuse_damaged(const struct target *target)
{
    diag_error("%s: corrupt at offset %zu: %s; counts cannot be added to it: remove it, or let "
               "--skip-corrupt move it aside",
               target->file.path, target->cursor.error_offset, target->cursor.error);
    return REFUSED;
}

/* The trailer's entries, but for this merge's. */
static struct writer other_entries(const struct target *target, bool *is_marked)
{
    struct writer writer = {.scratch = target->file.scratch};
    struct cursor entries = cursor_over(target->gcda.trailer.entries);
    uint64_t tag;
    *is_marked = false;
    for (struct span body; target->is_whole && trailer_next_entry(&entries, &tag, &body);) {
        struct cursor id = cursor_over(body);
        if (tag == TRAILER_DELIVERY && cursor_u64(&id) == target->delivery->id) {
            *is_marked = true;
        } else {
            writer_varint(&writer, tag);
            writer_blob(&writer, body);
        }
    }
    return writer;
}

static int commit(struct target *target, const struct object *object, struct span entries)
{
    struct writer writer = {.scratch = target->file.scratch, .big_endian = GCDA_NATIVE_BIG_ENDIAN};
    struct gcda_summary summary = object->summary;
    summary.runs += !summary.runs; /* The run was counted in a file that has since gone. */
    gcda_write(&writer, &object->table, &object->tally, summary, entries);
    return replace_commit(&target->file, writer_span(&writer));
}

static int set_aside(struct target *target)
{
    if (!target->delivery->set_aside_damaged)
        return refuse_damaged(target);
    const char *new_path;
    int error = replace_set_aside(&target->file, &new_path);
    if (!error)
        diag_warning("%s: corrupt at offset %zu: %s; moved to %s, and started again with the new "
                     "counts",
                     target->file.path, target->cursor.error_offset, target->cursor.error,
                     new_path);
    return error;
}

static int add(struct target *target)
{
    struct delivery *delivery = target->delivery;
    bool is_marked;
    struct writer entries = other_entries(target, &is_marked);
    int error = is_damaged(target) ? set_aside(target) : 0;
    if (is_marked || error)
        return error;
    writer_varint(&entries, TRAILER_DELIVERY);
    writer_varint(&entries, sizeof delivery->id);
    writer_u64(&entries, delivery->id);

    struct object stored = target->is_whole ? stored_object(target) : *target->object;
    if (outdates(&stored, target->object)) {
        diag_warning("%s: stale counts were not added: it is of a newer build than when the merge "
                     "began; -o gives the older build's counts",
                     target->file.path);
        return 0;
    }
    struct object sum = sum_start(target->object, &delivery->memory);
    if (!object_same_build(&stored, &sum))
        delivery->replaced++;
    else if (target->is_whole)
        sum_add(&sum, &stored, &delivery->memory);
    sum_settle(&sum);
    error = commit(target, &sum, writer_span(&entries));
    sum_free(&sum);
    scratch_rewind(&delivery->memory.lasting, (struct scratch_mark){0});
    return error;
}

static int unmark(struct target *target)
{
    bool is_marked;
    struct writer entries = other_entries(target, &is_marked);
    if (!is_marked)
        return 0;
    struct object stored = stored_object(target);
    return commit(target, &stored, writer_span(&entries));
}

static int survey(struct target *target)
{
    struct delivery *delivery = target->delivery;
    struct object successor;
    if (was_recompiled(target->object, &successor, target->file.scratch))
        profile_add_build(&delivery->newer_builds, &successor);
    if (is_damaged(target))
        return delivery->set_aside_damaged ? 0 : refuse_damaged(target);
    if (!target->is_whole)
        return 0;
    struct object stored = stored_object(target);
    if (outdates(&stored, target->object))
        profile_add_build(&delivery->newer_builds, &stored);
    return 0;
}

/* Calls `step` with the file locked and opened. */
static bool visit(struct delivery *delivery, const struct object *object,
                  int (*step)(struct target *target))
{
    const char *path = object->table.gcda_path;
    struct target target = {delivery, object,
                            .file = {path, &delivery->scratch, DESTINATION_TIMEOUT_MS}};
    int error;
    do {
        error = replace_begin(&target.file);
        target.cursor = cursor_over(target.file.contents);
        target.is_whole = target.file.contents.size && gcda_open(&target.cursor, &target.gcda);
        if (!error)
            error = step(&target);
        replace_end(&target.file);
    } while (error == EEXIST);
    scratch_rewind(&delivery->scratch, (struct scratch_mark){0});
    return error != REFUSED && destination_written(path, error);
}

bool target_check(struct delivery *delivery, const struct object *object)
{
    return destination_check(object->table.gcda_path, INPUT_GCDA, NULL) &&
           visit(delivery, object, survey);
}

bool target_add(struct delivery *delivery, const struct object *object)
{
    if (delivery->verbose)
        diag_note("adding to %s", object->table.gcda_path);
    return visit(delivery, object, add);
}

bool target_unmark(struct delivery *delivery, const struct object *object)
{
    return visit(delivery, object, unmark);
}
