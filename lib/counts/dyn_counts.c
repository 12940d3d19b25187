/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "counts/dyn_counts.h"

#include "counts/derive.h"
#include "counts/packed.h"
#include "counts/repair.h"

struct reading {
    struct cursor *cursor;
    const struct dyn *dyn;
    const struct manifest *manifest;
    struct dyn_counts *counts;
    struct scratch *scratch;
};

static bool out_of_memory(const struct reading *reading)
{
    return cursor_fail(reading->cursor, "out of memory");
}

/* Over part of the file, so that an error has its true offset. */
static struct cursor cursor_within(const struct reading *reading, struct span span)
{
    struct cursor cursor = cursor_over(span);
    cursor.origin = span.size ? reading->cursor->origin : cursor.origin;
    return cursor;
}

static bool add_extra(const struct reading *reading, const struct dyn_extra *extra)
{
    struct table *table = SCRATCH_ARRAY(reading->scratch, struct table, 1);
    if (!table)
        return out_of_memory(reading);
    struct cursor part = cursor_within(reading, extra->table);
    if (table_read(&part, table))
        table_check(&part, table);
    reading->counts->objects[reading->counts->object_count++] = (struct dyn_object){
        .id = extra->id,
        .table_bytes = extra->table,
        .table = table,
        .gcda_path = *extra->gcda_path ? extra->gcda_path : table->gcda_path,
        .summary = extra->summary,
    };
    return cursor_join(reading->cursor, &part);
}

static bool read_finished(const struct reading *reading)
{
    const struct manifest *manifest = reading->manifest;
    const struct dyn_record *record = &reading->dyn->finished;
    struct dyn_counts *counts = reading->counts;
    for (size_t i = 0; i < manifest->object_count; i++)
        counts->objects[counts->object_count++] = (struct dyn_object){
            .id = manifest->object_ids[i],
            .table_bytes = manifest->table_bytes[i],
            .table = &manifest->tables[i],
            .gcda_path = manifest->tables[i].gcda_path,
            .summary = record->summary,
        };
    for (size_t i = 0; i < record->extra_count; i++)
        if (!add_extra(reading, &record->extras[i]))
            return false;

    if (record->tally_count > counts->object_count)
        return cursor_fail_at(reading->cursor, DYN_HEADER_SIZE, "there are counts of no object");
    for (size_t i = 0; i < record->tally_count; i++) {
        counts->objects[i].packed = record->tallies[i];
        struct cursor part = cursor_within(reading, record->tallies[i]);
        if (!packed_check(&part, &counts->objects[i].table->shape))
            return cursor_join(reading->cursor, &part);
    }
    return true;
}

static bool check_seal(const struct reading *reading)
{
    const struct dyn *dyn = reading->dyn;
    size_t offset = (size_t)dyn->cells.offset;
    const uint64_t *words = (const void *)(dyn->file.bytes + offset);
    struct writer list = {.scratch = reading->scratch};
    for (uint64_t page = 0; page < dyn_sealed_pages(&dyn->cells, dyn->parking.pool_used); page++)
        dyn_list_page(&list, page, words + page * DYN_PAGE_WORDS);
    if (list.failed)
        return out_of_memory(reading);
    return (dyn_seal(&list) == dyn->parking.seal && dyn_shard_in(dyn, 0).size) ||
           cursor_fail_at(reading->cursor, offset, "the counters do not match their checksum");
}

/* Fills in the tallies of the manifest's objects. */
static bool derive_cells(const struct reading *reading, struct tally *tallies)
{
    const struct manifest *manifest = reading->manifest;
    const struct dyn *dyn = reading->dyn;
    struct derivation derivation = {
        .units = manifest->units,
        .unit_count = manifest->unit_count,
        .object_ids = manifest->object_ids,
        .tallies = tallies,
        .object_count = manifest->object_count,
        .scratch = reading->scratch,
    };
    size_t offset = (size_t)dyn->cells.offset, stride = (size_t)dyn->cells.stride;
    size_t pool = (size_t)dyn->cells.pool_offset, end = stride - DYN_MARK_SIZE;
    if (manifest->counter_words > pool / sizeof(uint64_t))
        return cursor_fail_at(reading->cursor, offset, "the live counters do not fit their build");
    if (dyn->parking.seal && !check_seal(reading))
        return false;

    for (uint64_t number = 0; offset < dyn->file.size; offset += stride, number++) {
        const uint8_t *cell = dyn->file.bytes + offset;
        struct derive_shard shard = {
            (const void *)cell, manifest->counter_words, {cell + pool, end - pool}, NULL};
        if (dyn_shard_in(dyn, number).size && !derive_shard(&derivation, &shard))
            return cursor_fail_at(reading->cursor, offset, derivation.error);
    }
    return derive_finish(&derivation) ||
           cursor_fail_at(reading->cursor, (size_t)dyn->cells.offset, derivation.error);
}

static bool add_packed(const struct reading *reading, struct span packed, struct tally *tally)
{
    struct cursor part = cursor_within(reading, packed);
    packed_add(&part, tally, reading->scratch);
    return cursor_join(reading->cursor, &part);
}

/* The live record's extras begin with the finished record's. */
static bool list_live_extras(const struct reading *reading)
{
    const struct dyn_record *finished = &reading->dyn->finished, *live = &reading->dyn->live;
    for (size_t i = 0; i < live->extra_count; i++) {
        if (i >= finished->extra_count) {
            if (!add_extra(reading, &live->extras[i]))
                return false;
        } else if (live->extras[i].id != finished->extras[i].id) {
            return cursor_fail(reading->cursor, "the live record lists other objects");
        }
    }
    return live->tally_count <= reading->counts->object_count ||
           cursor_fail(reading->cursor, "there are counts of no object");
}

static bool add_live(const struct reading *reading)
{
    if (!list_live_extras(reading))
        return false;
    const struct dyn_record *live = &reading->dyn->live;
    struct dyn_object *objects = reading->counts->objects;
    size_t count = reading->counts->object_count;
    struct tally *tallies = SCRATCH_ARRAY(reading->scratch, struct tally, count);
    if (!tallies)
        return out_of_memory(reading);
    for (size_t i = 0; i < count; i++)
        tallies[i].shape = objects[i].table->shape;
    if (!derive_cells(reading, tallies))
        return false;

    int64_t largest = 0;
    for (size_t i = 0; i < count; i++) {
        struct tally *tally = &tallies[i];
        if (i < live->tally_count && !add_packed(reading, live->tallies[i], tally))
            return false;
        if (!repair_complete(objects[i].table, tally, reading->scratch))
            return out_of_memory(reading);
        int64_t arc = tally_largest_arc(tally);
        largest = arc > largest ? arc : largest;

        struct writer writer = {.scratch = reading->scratch};
        if (!add_packed(reading, objects[i].packed, tally))
            return false;
        packed_write(&writer, tally);
        if (writer.failed)
            return out_of_memory(reading);
        objects[i].packed = writer_span(&writer);
    }
    const struct dyn_shared *shared = dyn_shared_of(reading->dyn);
    int64_t runs = count_add(live->summary.runs, shared ? (int32_t)shared->guest_runs : 0);
    runs = runs < 0 ? 0 : runs;
    for (size_t i = 0; i < count; i++) {
        objects[i].summary.runs = count_add(objects[i].summary.runs, runs);
        objects[i].summary.sum_max = count_add(objects[i].summary.sum_max, largest);
    }
    return true;
}

bool dyn_read_counts(struct cursor *cursor, const struct dyn *dyn, const struct manifest *manifest,
                     struct dyn_counts *counts, struct scratch *scratch)
{
    static const struct manifest none;
    struct reading reading = {cursor, dyn, manifest ? manifest : &none, counts, scratch};
    *counts = (struct dyn_counts){0};
    if (reading.manifest->id != dyn->build)
        return cursor_fail_at(cursor, DYN_HEADER_SIZE, "the file is of another build");

    size_t most =
        reading.manifest->object_count + dyn->finished.extra_count + dyn->live.extra_count;
    counts->objects = SCRATCH_ARRAY(scratch, struct dyn_object, most);
    if (!counts->objects)
        return out_of_memory(&reading);
    return read_finished(&reading) && (!dyn->cells.stride || add_live(&reading));
}
