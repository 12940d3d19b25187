/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "format/dyn_tables.h"

#include "base/checksum.h"

static struct span covering(struct span block, struct span part)
{
    if (!block.size || !part.size)
        return block.size ? block : part;
    uintptr_t start = (uintptr_t)block.bytes, end = start + block.size;
    uintptr_t part_start = (uintptr_t)part.bytes, part_end = part_start + part.size;
    start = part_start < start ? part_start : start;
    return (struct span){(const uint8_t *)start, (part_end > end ? part_end : end) - start};
}

static void write_place(struct writer *index, struct span block, struct span part)
{
    writer_varint(index, part.size ? (uintptr_t)part.bytes - (uintptr_t)block.bytes : 0);
    writer_varint(index, part.size);
}

struct span dyn_tables_write(struct writer *index, const struct manifest *manifest)
{
    enum { USUAL_ENTRY_SIZE = 16 };
    struct span block = {0};
    for (size_t i = 0; i < manifest->object_count; i++)
        block = covering(block, manifest->table_bytes[i]);
    for (size_t i = 0; i < manifest->unit_count; i++)
        block = covering(block, manifest->units[i].layout);

    writer_reserve(index, (manifest->object_count + manifest->unit_count + 2) * USUAL_ENTRY_SIZE);
    writer_varint(index, block.size);
    writer_varint(index, manifest->object_count);
    for (size_t i = 0; i < manifest->object_count; i++) {
        writer_u64(index, manifest->object_ids[i]);
        write_place(index, block, manifest->table_bytes[i]);
    }
    writer_varint(index, manifest->counter_words);
    writer_varint(index, manifest->unit_count);
    for (size_t i = 0; i < manifest->unit_count; i++) {
        writer_varint(index, manifest->units[i].first_word);
        writer_varint(index, manifest->units[i].words);
        write_place(index, block, manifest->units[i].layout);
    }
    return block;
}

void dyn_tables_write_place(struct writer *index, struct dyn_tables_place place)
{
    writer_string(index, place.path);
    writer_varint(index, place.offset);
}

static struct span read_place(struct cursor *index, struct span block)
{
    size_t offset = cursor_below(index, block.size + 1);
    return (struct span){block.bytes + offset, cursor_below(index, block.size + 1 - offset)};
}

static bool read_objects(struct cursor *index, struct span block, struct manifest *manifest,
                         struct scratch *scratch)
{
    if (!manifest_make_objects(manifest, cursor_count(index), scratch))
        return cursor_fail(index, "out of memory");
    for (size_t i = 0; i < manifest->object_count && !index->error; i++) {
        manifest->object_ids[i] = cursor_u64(index);
        manifest->table_bytes[i] = read_place(index, block);
        struct cursor table = cursor_over(manifest->table_bytes[i]);
        if (checksum(manifest->table_bytes[i]) != manifest->object_ids[i])
            cursor_fail(&table, "a table does not match its checksum");
        else if (table_read(&table, &manifest->tables[i]))
            table_check(&table, &manifest->tables[i]);
        if (table.error)
            cursor_fail(index, table.error);
    }
    return !index->error;
}

static void read_units(struct cursor *index, struct span block, struct manifest *manifest,
                       struct scratch *scratch)
{
    manifest->counter_words = cursor_below(index, UINT32_MAX);
    manifest->unit_count = cursor_count(index);
    manifest->units = SCRATCH_ARRAY(scratch, struct counter_unit, manifest->unit_count);
    if (!manifest->units)
        cursor_fail(index, "out of memory");
    for (size_t i = 0; manifest->units && i < manifest->unit_count; i++) {
        struct counter_unit *unit = &manifest->units[i];
        unit->first_word = cursor_below(index, manifest->counter_words + 1);
        unit->words = cursor_below(index, manifest->counter_words + 1 - unit->first_word);
        unit->layout = read_place(index, block);
    }
}

static struct cursor index_of(const struct cursor *cursor, const struct dyn *dyn)
{
    struct cursor index = cursor_over(dyn->finished.tables);
    index.origin = cursor->origin;
    return index;
}

bool dyn_tables_find(struct cursor *cursor, const struct dyn *dyn, struct dyn_tables_place *place)
{
    enum { NUMBERS_OF_OBJECT = 2, NUMBERS_OF_UNIT = 4 };
    if (!dyn->finished.tables.size)
        return cursor_fail_at(cursor, DYN_HEADER_SIZE, "a segment is missing");
    struct cursor index = index_of(cursor, dyn);
    *place = (struct dyn_tables_place){NULL, dyn->finished_end, cursor_below(&index, UINT32_MAX)};
    for (uint32_t objects = cursor_count(&index); objects && !index.error; objects--) {
        cursor_u64(&index);
        for (unsigned i = 0; i < NUMBERS_OF_OBJECT; i++)
            cursor_varint(&index);
    }
    cursor_varint(&index);
    for (uint64_t numbers = (uint64_t)cursor_count(&index) * NUMBERS_OF_UNIT; numbers; numbers--)
        cursor_varint(&index);
    if (cursor_left(&index)) {
        place->path = cursor_string(&index);
        place->offset = cursor_varint(&index);
    } else if (place->size > dyn->file.size - dyn->finished_end) {
        cursor_fail(&index, "the tables are cut short");
    }
    return cursor_join(cursor, &index);
}

bool dyn_tables_read(struct cursor *cursor, const struct dyn *dyn, struct span block,
                     struct manifest *manifest, struct scratch *scratch)
{
    *manifest = (struct manifest){.id = dyn->build};
    struct cursor index = index_of(cursor, dyn);
    cursor_varint(&index);
    if (read_objects(&index, block, manifest, scratch))
        read_units(&index, block, manifest, scratch);
    return cursor_join(cursor, &index);
}
