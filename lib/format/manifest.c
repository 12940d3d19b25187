/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "format/manifest.h"

#include "format/segment.h"

enum { VERSION = 1, SIZE_OFFSET = MANIFEST_HEADER_SIZE - 8 };
enum { SEGMENT_OBJECTS = 1, SEGMENT_UNITS = 2 };

static bool read_header(struct cursor *cursor, uint64_t *id, uint64_t file_size)
{
    segment_read_header(cursor, MANIFEST_MAGIC, VERSION);
    *id = cursor_u64(cursor);
    if (cursor_u64(cursor) != file_size)
        cursor_fail_at(cursor, SIZE_OFFSET, "the file is not of the size that it states");
    return !cursor->error;
}

bool manifest_is_whole(struct span header, uint64_t id, uint64_t file_size)
{
    struct cursor cursor = cursor_over(header);
    uint64_t stated;
    return read_header(&cursor, &stated, file_size) && stated == id;
}

bool manifest_make_objects(struct manifest *manifest, size_t count, struct scratch *scratch)
{
    manifest->object_count = count;
    manifest->object_ids = SCRATCH_ARRAY(scratch, uint64_t, count);
    manifest->table_bytes = SCRATCH_ARRAY(scratch, struct span, count);
    manifest->tables = SCRATCH_ARRAY(scratch, struct table, count);
    return manifest->object_ids && manifest->table_bytes && manifest->tables;
}

static void read_objects(struct cursor *body, struct manifest *manifest, struct scratch *scratch)
{
    if (cursor_u64(body) != manifest->id)
        cursor_fail_at(body, SIZE_OFFSET - 8, "the header differs from its copy");
    if (!manifest_make_objects(manifest, cursor_count(body), scratch)) {
        cursor_fail(body, "out of memory");
        return;
    }
    for (size_t i = 0; i < manifest->object_count && !body->error; i++) {
        manifest->object_ids[i] = cursor_u64(body);
        struct cursor part = cursor_part(body, cursor_count(body));
        manifest->table_bytes[i] = (struct span){part.next, cursor_left(&part)};
        if (table_read(&part, &manifest->tables[i]))
            table_check(&part, &manifest->tables[i]);
        cursor_join(body, &part);
    }
}

static void read_units(struct cursor *body, struct manifest *manifest, struct scratch *scratch)
{
    manifest->counter_words = cursor_below(body, UINT32_MAX);
    manifest->unit_count = cursor_count(body);
    manifest->units = SCRATCH_ARRAY(scratch, struct counter_unit, manifest->unit_count);
    if (!manifest->units) {
        cursor_fail(body, "out of memory");
        return;
    }
    for (size_t i = 0; i < manifest->unit_count; i++) {
        struct counter_unit *unit = &manifest->units[i];
        unit->first_word = cursor_below(body, manifest->counter_words + 1);
        unit->words = cursor_below(body, manifest->counter_words + 1 - unit->first_word);
        unit->layout = cursor_blob(body);
    }
}

bool manifest_read(struct cursor *cursor, struct manifest *manifest, struct scratch *scratch)
{
    *manifest = (struct manifest){0};
    read_header(cursor, &manifest->id, cursor_left(cursor));
    for (struct segment segment; segment_next(cursor, &segment);) {
        if (segment.id == SEGMENT_OBJECTS)
            read_objects(&segment.body, manifest, scratch);
        else if (segment.id == SEGMENT_UNITS)
            read_units(&segment.body, manifest, scratch);
        cursor_join(cursor, &segment.body);
    }
    if (!manifest->tables || !manifest->units)
        cursor_fail(cursor, "a segment is missing");
    return !cursor->error;
}

void manifest_write(struct writer *writer, const struct manifest *manifest)
{
    enum { FRAME = 256, PER_ITEM = 32 };
    size_t size = FRAME;
    for (size_t i = 0; i < manifest->object_count; i++)
        size += PER_ITEM + manifest->table_bytes[i].size;
    for (size_t i = 0; i < manifest->unit_count; i++)
        size += PER_ITEM + manifest->units[i].layout.size;
    writer_reserve(writer, size);

    segment_write_header(writer, MANIFEST_MAGIC, VERSION);
    writer_u64(writer, manifest->id);
    writer_u64(writer, 0);

    size_t start = segment_begin(writer, SEGMENT_OBJECTS);
    writer_u64(writer, manifest->id);
    writer_varint(writer, manifest->object_count);
    for (size_t i = 0; i < manifest->object_count; i++) {
        writer_u64(writer, manifest->object_ids[i]);
        writer_blob(writer, manifest->table_bytes[i]);
    }
    segment_finish(writer, start);

    start = segment_begin(writer, SEGMENT_UNITS);
    writer_varint(writer, manifest->counter_words);
    writer_varint(writer, manifest->unit_count);
    for (size_t i = 0; i < manifest->unit_count; i++) {
        writer_varint(writer, manifest->units[i].first_word);
        writer_varint(writer, manifest->units[i].words);
        writer_blob(writer, manifest->units[i].layout);
    }
    segment_finish(writer, start);
    segment_write_end(writer);
    writer_patch_u64(writer, SIZE_OFFSET, writer->size);
}
