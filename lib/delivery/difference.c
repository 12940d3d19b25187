/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "delivery/difference.h"

#include "counts/packed.h"
#include "counts/repair.h"

#include <string.h>

/* A receipt is a list of these, in the order of `place`. An object keeps its place in a .dyn. */
struct item {
    uint64_t place, path_hash;
    struct gcda_summary summary;
    struct span packed;
};

static bool read_item(struct cursor *cursor, struct item *item)
{
    if (!cursor_left(cursor))
        return false;
    item->place = cursor_varint(cursor);
    item->path_hash = cursor_u64(cursor);
    item->summary.runs = cursor_signed(cursor);
    item->summary.sum_max = cursor_signed(cursor);
    item->packed = cursor_blob(cursor);
    return !cursor->error;
}

static void write_item(struct writer *writer, const struct item *item)
{
    writer_varint(writer, item->place);
    writer_u64(writer, item->path_hash);
    writer_signed(writer, item->summary.runs);
    writer_signed(writer, item->summary.sum_max);
    writer_blob(writer, item->packed);
}

static bool are_equal(struct span a, struct span b)
{
    return a.size == b.size && (!a.size || memcmp(a.bytes, b.bytes, a.size) == 0);
}

/* Returns the growth of a number that was delivered, and records it. */
static int64_t advance(int64_t *delivered, int64_t now)
{
    if (*delivered < 0 || now <= *delivered)
        return 0;
    int64_t growth = now - *delivered;
    *delivered = now;
    return growth;
}

/* An earlier merge may have completed a path that was open then. So only a balanced part of the
 * difference goes out, and the rest is offered again next time. */
static bool subtract(struct object *object, struct item *item, struct scratch *scratch)
{
    struct tally delivered = {.shape = object->table.shape}, owed;
    struct cursor cursor = cursor_over(item->packed);
    if (!packed_add(&cursor, &delivered, scratch))
        return false;
    object_unpack(object, scratch);
    tally_subtract(&owed, &object->tally, &delivered, scratch);
    repair_trim(&object->table, &owed, scratch);
    object->tally = owed;

    struct writer total = {.scratch = scratch};
    packed_write_sum(&total, item->packed, &owed);
    item->packed = writer_span(&total);
    return true;
}

enum verdict { NOTHING_NEW, SOMETHING_NEW, DAMAGED };

static enum verdict reckon_object(struct object *object, struct item *item, struct scratch *scratch)
{
    struct span before = item->packed;
    if (!before.size)
        item->packed = object->packed;
    else if (are_equal(before, object->packed))
        object->packed.size = 0;
    else if (!subtract(object, item, scratch))
        return DAMAGED;
    object->summary.runs = advance(&item->summary.runs, object->summary.runs);
    object->summary.sum_max = advance(&item->summary.sum_max, object->summary.sum_max);
    return object->summary.runs || object->summary.sum_max || !are_equal(before, item->packed)
               ? SOMETHING_NEW
               : NOTHING_NEW;
}

bool subtract_delivered(struct contents *contents, struct span receipt, struct scratch *scratch)
{
    struct writer writer = {.scratch = scratch};
    struct cursor cursor = cursor_over(receipt);
    struct item old;
    bool has_old = read_item(&cursor, &old);
    size_t kept = 0;
    for (size_t i = 0; i < contents->object_count; i++) {
        struct object *object = &contents->objects[i];
        struct item item = {.place = i, .path_hash = object->path_hash};
        for (; has_old && old.place <= i; has_old = read_item(&cursor, &old)) {
            if (old.place == i && old.path_hash == item.path_hash)
                item = old;
            else
                write_item(&writer, &old);
        }
        enum verdict verdict = reckon_object(object, &item, scratch);
        if (verdict == DAMAGED)
            return false;
        if (verdict == SOMETHING_NEW && kept++ != i)
            contents->objects[kept - 1] = *object;
        write_item(&writer, &item);
    }
    for (; has_old; has_old = read_item(&cursor, &old))
        write_item(&writer, &old);
    contents->object_count = kept;
    contents->note = writer_span(&writer);
    return !cursor.error;
}
