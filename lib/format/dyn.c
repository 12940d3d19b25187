/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* The header and the records of a .dyn. */
#include "format/dyn.h"

#include "base/checksum.h"
#include "format/segment.h"

#include <string.h>

enum { VERSION_WITHOUT_CELLS = 1 };
enum { CHECKED_SIZE = DYN_HEADER_SIZE - 8, STATE_OFFSET = CHECKED_SIZE - 8 };
enum {
    SEGMENT_IDENTITY = 1,
    SEGMENT_COUNTS,
    SEGMENT_EXTRAS,
    SEGMENT_CELLS,
    SEGMENT_PARKING,
    SEGMENT_TABLES,
    SEGMENT_TARGETS,
    SEGMENT_MEMBERS,
    SEGMENT_ABSENT,
    SEGMENT_LABELS,
    SEGMENT_LIVE_LABELS,
};

/* Stored as this machine stores it, as the counters in the cells are. */
static const uint64_t BYTE_ORDER_PROBE = UINT64_C(0x0807060504030201);

struct gcda_summary dyn_read_summary(struct cursor *body)
{
    struct gcda_summary summary = {.runs = (int64_t)cursor_varint(body)};
    summary.sum_max = (int64_t)cursor_varint(body);
    if (summary.runs < 0 || summary.sum_max < 0)
        cursor_fail(body, "a summary is negative");
    return summary;
}

void dyn_write_summary(struct writer *writer, struct gcda_summary summary)
{
    writer_varint(writer, (uint64_t)summary.runs);
    writer_varint(writer, (uint64_t)summary.sum_max);
}

static void read_tallies(struct cursor *body, struct dyn_record *record, struct scratch *scratch)
{
    record->build = cursor_u64(body);
    record->summary = dyn_read_summary(body);
    record->tally_count = cursor_count(body);
    record->tallies = SCRATCH_ARRAY(scratch, struct span, record->tally_count);
    if (!record->tallies)
        cursor_fail(body, "out of memory");
    for (size_t i = 0; record->tallies && i < record->tally_count; i++)
        record->tallies[i] = cursor_blob(body);
}

static void read_extras(struct cursor *body, struct dyn_record *record, struct scratch *scratch)
{
    record->extra_count = cursor_count(body);
    record->extras = SCRATCH_ARRAY(scratch, struct dyn_extra, record->extra_count);
    if (!record->extras)
        cursor_fail(body, "out of memory");
    for (size_t i = 0; record->extras && i < record->extra_count; i++) {
        struct dyn_extra *extra = &record->extras[i];
        extra->id = cursor_u64(body);
        extra->table = cursor_blob(body);
        extra->gcda_path = cursor_string(body);
        extra->summary = dyn_read_summary(body);
    }
}

static void read_cells(struct cursor *body, struct dyn_cells *cells, uint64_t file_size)
{
    struct span probe = cursor_span(body, sizeof BYTE_ORDER_PROBE);
    if (probe.size && memcmp(probe.bytes, &BYTE_ORDER_PROBE, probe.size) != 0)
        cursor_fail(body, "its live counters can be read only on a machine of their byte order");
    cells->offset = cursor_varint(body);
    cells->stride = cursor_varint(body);
    cells->pool_offset = cursor_varint(body);
    if ((cells->offset | cells->stride | cells->pool_offset) % sizeof(uint64_t) ||
        cells->pool_offset >= cells->stride)
        cursor_fail(body, "the live counters are out of place");
    else if (cells->offset >= file_size || (file_size - cells->offset) % cells->stride)
        cursor_fail_at(body, (size_t)file_size, "the live counters are cut short");
}

static void read_parking(struct cursor *body, struct dyn *dyn)
{
    const struct dyn_cells *cells = &dyn->cells;
    struct dyn_parking *parking = &dyn->parking;
    parking->seal = cursor_u64(body);
    parking->pool_used = cursor_varint(body);
    parking->clock = cursor_varint(body);
    if (!parking->seal || cells->offset + cells->stride != dyn->file_size ||
        parking->pool_used > cells->stride ||
        dyn_sealed_pages(cells, parking->pool_used) > cells->stride / DYN_PAGE_SIZE)
        cursor_fail(body, "the parked counters are out of place");
}

/* `dyn` is null but for the live record. */
static bool read_record(struct cursor *cursor, struct dyn_record *record, struct dyn *dyn,
                        struct scratch *scratch)
{
    for (struct segment segment; segment_next(cursor, &segment);) {
        if (segment.id == SEGMENT_IDENTITY)
            identity_read(&segment.body, &record->identity);
        else if (segment.id == SEGMENT_COUNTS)
            read_tallies(&segment.body, record, scratch);
        else if (segment.id == SEGMENT_EXTRAS)
            read_extras(&segment.body, record, scratch);
        else if (segment.id == SEGMENT_CELLS && dyn)
            read_cells(&segment.body, &dyn->cells, dyn->file_size);
        else if (segment.id == SEGMENT_PARKING && dyn)
            read_parking(&segment.body, dyn);
        else if (segment.id == SEGMENT_TABLES)
            record->tables = cursor_blob(&segment.body);
        else if (segment.id == SEGMENT_TARGETS)
            record->targets = cursor_blob(&segment.body);
        else if (segment.id == SEGMENT_MEMBERS)
            record->members = cursor_blob(&segment.body);
        else if (segment.id == SEGMENT_ABSENT)
            record->absent = cursor_blob(&segment.body);
        else if (segment.id == SEGMENT_LABELS)
            record->labels = cursor_blob(&segment.body);
        else if (segment.id == SEGMENT_LIVE_LABELS)
            record->labels_offset = cursor_varint(&segment.body);
        cursor_join(cursor, &segment.body);
    }
    if (!record->identity.host || !record->tallies || (dyn && !dyn->cells.stride))
        cursor_fail(cursor, "a segment is missing");
    return !cursor->error;
}

static bool find_live_labels(struct cursor *cursor, struct dyn *dyn)
{
    struct cursor area = cursor_over(dyn->file);
    cursor_span(&area, (size_t)dyn->live.labels_offset);
    dyn->labels = cursor_span(&area, (size_t)cursor_u64(&area));
    return cursor_join(cursor, &area);
}

static bool read_live_record(struct cursor *cursor, struct dyn *dyn, uint64_t offset,
                             struct scratch *scratch)
{
    if (offset < cursor_offset(cursor) || offset > dyn->file.size)
        return cursor_fail_at(cursor, STATE_OFFSET, "the live record is outside the file");
    cursor_span(cursor, (size_t)offset - cursor_offset(cursor));
    if (!read_record(cursor, &dyn->live, dyn, scratch))
        return false;
    if (dyn->live.build != dyn->build || !dyn->build)
        return cursor_fail_at(cursor, (size_t)offset, "the live record is of another build");
    dyn->live_end = cursor_offset(cursor);
    if (dyn->version > 1 && dyn->cells.offset < dyn->finished_end + sizeof(struct dyn_shared))
        return cursor_fail_at(cursor, (size_t)offset, "the live counters are out of place");
    dyn->identity = dyn->live.identity;
    dyn->live_offset = offset;
    dyn->sealed = dyn->parking.seal != 0;
    return !dyn->live.labels_offset || find_live_labels(cursor, dyn);
}

bool dyn_open(struct cursor *cursor, struct dyn *dyn, struct scratch *scratch)
{
    return dyn_open_records(cursor, cursor_left(cursor), dyn, scratch);
}

bool dyn_open_records(struct cursor *cursor, uint64_t file_size, struct dyn *dyn,
                      struct scratch *scratch)
{
    *dyn = (struct dyn){.file = {cursor->next, cursor_left(cursor)}, .file_size = file_size};
    dyn->version = segment_read_header(cursor, DYN_MAGIC, DYN_VERSION);
    cursor_u32(cursor);
    dyn->id = cursor_u64(cursor);
    uint64_t state = cursor_u64(cursor), stated = cursor_u64(cursor);
    if (cursor->error)
        return false;
    if (stated != checksum((struct span){dyn->file.bytes, CHECKED_SIZE}))
        return cursor_fail_at(cursor, 0, "the header does not match its checksum");
    if (!read_record(cursor, &dyn->finished, NULL, scratch))
        return false;

    dyn->finished_end = cursor_offset(cursor);
    dyn->build = dyn->finished.build;
    dyn->identity = dyn->finished.identity;
    dyn->labels = dyn->finished.labels;
    dyn->sealed = state == DYN_SEALED;
    if (dyn->sealed && cursor_left(cursor))
        return cursor_fail(cursor, "there are bytes after the last segment");
    return state <= DYN_CLAIMED || read_live_record(cursor, dyn, state, scratch);
}

const struct dyn_shared *dyn_shared_of(const struct dyn *dyn)
{
    if (dyn->version == 1 || !dyn->cells.stride || dyn->sealed)
        return NULL;
    return (const struct dyn_shared *)(dyn->file.bytes + dyn->cells.offset) - 1;
}

struct span dyn_shard_in(const struct dyn *dyn, uint64_t cell)
{
    size_t stride = (size_t)dyn->cells.stride, offset = (size_t)(dyn->cells.offset + cell * stride);
    uint8_t mark[DYN_MARK_SIZE];
    dyn_shard_mark(dyn->id, offset, mark);
    struct span memory = {dyn->file.bytes + offset, stride - sizeof mark};
    return memcmp(memory.bytes + memory.size, mark, sizeof mark) == 0 ? memory : (struct span){0};
}

void dyn_write_header(struct writer *writer, uint64_t id, uint64_t state)
{
    size_t start = writer->size;
    uint32_t version = state > DYN_CLAIMED ? DYN_VERSION : VERSION_WITHOUT_CELLS;
    segment_write_header(writer, DYN_MAGIC, version);
    writer_u32(writer, 0);
    writer_u64(writer, id);
    writer_u64(writer, state);
    if (!writer->failed)
        writer_u64(writer, checksum((struct span){writer->bytes + start, CHECKED_SIZE}));
}

static void write_tallies(struct writer *writer, const struct dyn_record *record)
{
    size_t start = segment_begin(writer, SEGMENT_COUNTS);
    writer_u64(writer, record->build);
    dyn_write_summary(writer, record->summary);
    writer_varint(writer, record->tally_count);
    for (size_t i = 0; i < record->tally_count; i++)
        writer_blob(writer, record->tallies[i]);
    segment_finish(writer, start);
}

static void write_extras(struct writer *writer, const struct dyn_record *record)
{
    size_t start = segment_begin(writer, SEGMENT_EXTRAS);
    writer_varint(writer, record->extra_count);
    for (size_t i = 0; i < record->extra_count; i++) {
        const struct dyn_extra *extra = &record->extras[i];
        writer_u64(writer, extra->id);
        writer_blob(writer, extra->table);
        writer_string(writer, extra->gcda_path);
        dyn_write_summary(writer, extra->summary);
    }
    segment_finish(writer, start);
}

static void write_cells(struct writer *writer, const struct dyn_cells *cells)
{
    size_t start = segment_begin(writer, SEGMENT_CELLS);
    writer_bytes(writer, &BYTE_ORDER_PROBE, sizeof BYTE_ORDER_PROBE);
    writer_varint(writer, cells->offset);
    writer_varint(writer, cells->stride);
    writer_varint(writer, cells->pool_offset);
    segment_finish(writer, start);
}

static void write_parking(struct writer *writer, const struct dyn_parking *parking)
{
    size_t start = segment_begin(writer, SEGMENT_PARKING);
    writer_u64(writer, parking->seal);
    writer_varint(writer, parking->pool_used);
    writer_varint(writer, parking->clock);
    segment_finish(writer, start);
}

static void write_blob_if_any(struct writer *writer, uint32_t id, struct span blob)
{
    if (!blob.size)
        return;
    size_t start = segment_begin(writer, id);
    writer_blob(writer, blob);
    segment_finish(writer, start);
}

void dyn_write_record(struct writer *writer, const struct dyn_record *record,
                      const struct dyn_cells *cells, const struct dyn_parking *parking)
{
    enum { USUAL_FRAME = 512, USUAL_LENGTH = 2 };
    size_t size = USUAL_FRAME + record->tables.size + record->targets.size + record->labels.size;
    for (size_t i = 0; i < record->tally_count; i++)
        size += USUAL_LENGTH + record->tallies[i].size;
    writer_reserve(writer, size);

    size_t start = segment_begin(writer, SEGMENT_IDENTITY);
    identity_write(writer, &record->identity);
    segment_finish(writer, start);
    write_tallies(writer, record);
    if (record->extra_count)
        write_extras(writer, record);
    if (cells)
        write_cells(writer, cells);
    if (parking)
        write_parking(writer, parking);
    write_blob_if_any(writer, SEGMENT_TABLES, record->tables);
    write_blob_if_any(writer, SEGMENT_TARGETS, record->targets);
    write_blob_if_any(writer, SEGMENT_MEMBERS, record->members);
    write_blob_if_any(writer, SEGMENT_ABSENT, record->absent);
    write_blob_if_any(writer, SEGMENT_LABELS, record->labels);
    if (record->labels_offset) {
        start = segment_begin(writer, SEGMENT_LIVE_LABELS);
        writer_varint(writer, record->labels_offset);
        segment_finish(writer, start);
    }
    segment_write_end(writer);
}

void dyn_list_page(struct writer *list, uint64_t number, const uint64_t page[DYN_PAGE_WORDS])
{
    for (const uint64_t *at = page; at < page + DYN_PAGE_WORDS; at += 4) {
        if (!(at[0] | at[1] | at[2] | at[3]))
            continue;
        struct dyn_word found[4], *end = found;
        for (size_t i = 0; i < 4; i++) {
            *end = (struct dyn_word){number * DYN_PAGE_WORDS + (size_t)(at - page) + i, at[i]};
            end += at[i] != 0;
        }
        writer_bytes(list, found, (size_t)(end - found) * sizeof *found);
    }
}

uint64_t dyn_seal(const struct writer *list)
{
    uint64_t seal = checksum(writer_span(list));
    return seal ? seal : 1;
}

void dyn_shard_mark(uint64_t id, uint64_t cell_offset, uint8_t mark[DYN_MARK_SIZE])
{
    struct writer writer = {.bytes = mark, .capacity = DYN_MARK_SIZE};
    writer_u64(&writer, (id + cell_offset) | 1);
}

size_t dyn_find_extra(const struct dyn_extra *extras, size_t count, uint64_t id, size_t guess)
{
    if (guess < count && extras[guess].id == id)
        return guess;
    size_t index = 0;
    while (index < count && extras[index].id != id)
        index++;
    return index;
}
