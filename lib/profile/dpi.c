/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "profile/dpi.h"

#include "base/number.h"
#include "cli/memory.h"
#include "counts/packed.h"
#include "format/segment.h"

#include <fcntl.h>
#include <unistd.h>

enum { VERSION = 1 };
enum { SEGMENT_SIZES = 1, SEGMENT_ROW = 2, SEGMENT_OBJECT = 3, SEGMENT_LABELS = 4 };
enum { SMALLEST_SEGMENT = 20, ROW_SEALED = 1, ROW_IS_SHARE = 2 };

#define WORD_LIMIT (UINT64_C(1) << 32)

struct decoder {
    struct contents *contents;
    struct scratch *scratch;
    uint64_t rows, objects; /* As the file declares. */
    uint64_t words;
    int64_t seen; /* The time of the last run, in milliseconds. */
};

static void read_sizes(struct decoder *decoder, struct cursor *body, size_t left)
{
    uint64_t rows = cursor_varint(body), objects = cursor_varint(body);
    if (decoder->contents->objects) {
        cursor_fail(body, "a segment is out of place");
        return;
    }
    /* In a file that was cut, those that are left can still be read. */
    uint64_t most = left / SMALLEST_SEGMENT;
    decoder->rows = rows;
    decoder->objects = objects;
    decoder->contents->rows =
        SCRATCH_ARRAY(decoder->scratch, struct row, rows < most ? rows : most);
    decoder->contents->objects =
        SCRATCH_ARRAY(decoder->scratch, struct object, objects < most ? objects : most);
}

static void read_row(struct decoder *decoder, struct cursor *body)
{
    struct row row = {.id = cursor_u64(body)};
    uint64_t flags = cursor_varint(body);
    row.sealed = flags & ROW_SEALED;
    row.is_share = flags & ROW_IS_SHARE;
    row.runs = cursor_signed(body);
    row.work = cursor_signed(body);
    if (!identity_read(body, &row.identity))
        return;
    if (cursor_left(body))
        row.members = cursor_blob(body);
    if (cursor_left(body) && !row.id)
        row.tree = run_read(body);
    if (row.identity.written / NS_PER_MS > decoder->seen)
        decoder->seen = row.identity.written / NS_PER_MS;
    decoder->contents->rows[decoder->contents->row_count++] = row;
}

static bool read_table(struct decoder *decoder, struct cursor *body, struct table *table)
{
    struct cursor part = cursor_part(body, cursor_count(body));
    if (table_read(&part, table) && table_check(&part, table) && !object_knows_compiler(table))
        cursor_fail(&part, "an object is not from GCC 11 or later");
    decoder->words += table->shape.start[COUNTER_KINDS];
    if (decoder->words > WORD_LIMIT)
        cursor_fail(&part, "the file has more than the limit of 4,294,967,296 counters");
    return cursor_join(body, &part);
}

static void read_object(struct decoder *decoder, struct cursor *body)
{
    struct contents *contents = decoder->contents;
    struct table table;
    if (!read_table(decoder, body, &table))
        return;
    struct object object =
        object_of_table(&table, decoder->seen ? decoder->seen : contents->input.modified);
    object.summary.runs = cursor_signed(body);
    object.summary.sum_max = cursor_signed(body);
    struct cursor packed = cursor_part(body, cursor_count(body));
    object.packed = (struct span){packed.next, cursor_left(&packed)};
    packed_check(&packed, &table.shape);
    if (cursor_join(body, &packed))
        contents->objects[contents->object_count++] = object;
}

bool dpi_is_portable(struct span bytes)
{
    struct cursor cursor = cursor_over(bytes);
    return segment_read_header(&cursor, DPI_MAGIC, DPI_PORTABLE_VERSION) == DPI_PORTABLE_VERSION;
}

bool dpi_path_is_portable(const char *path)
{
    uint8_t start[SEGMENT_MAGIC_SIZE + sizeof(uint32_t)];
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return false;
    ssize_t got = pread(fd, start, sizeof start, 0);
    close(fd);
    return got > 0 && dpi_is_portable((struct span){start, (size_t)got});
}

bool dpi_read(struct cursor *cursor, struct contents *contents, struct scratch *scratch)
{
    struct decoder decoder = {.contents = contents, .scratch = scratch};
    segment_read_header(cursor, DPI_MAGIC, VERSION);
    for (struct segment segment; segment_next(cursor, &segment);) {
        if (segment.id == SEGMENT_SIZES)
            read_sizes(&decoder, &segment.body, cursor_left(cursor));
        else if (segment.id == SEGMENT_ROW && contents->row_count < decoder.rows)
            read_row(&decoder, &segment.body);
        else if (segment.id == SEGMENT_OBJECT && contents->object_count < decoder.objects)
            read_object(&decoder, &segment.body);
        else if (segment.id == SEGMENT_LABELS)
            contents->labels = cursor_blob(&segment.body);
        else if (segment.id == SEGMENT_ROW || segment.id == SEGMENT_OBJECT)
            cursor_fail(&segment.body, "a segment is out of place");
        cursor_join(cursor, &segment.body);
    }
    if (!contents->objects || contents->row_count != decoder.rows ||
        contents->object_count != decoder.objects)
        cursor_fail(cursor, "a segment is missing");
    if (cursor_left(cursor))
        cursor_fail(cursor, "there are bytes after the last segment");
    return !cursor->error;
}

static void write_row(struct writer *writer, const struct row *row)
{
    size_t start = segment_begin(writer, SEGMENT_ROW);
    writer_u64(writer, row->id);
    writer_varint(writer, (row->sealed ? ROW_SEALED : 0U) | (row->is_share ? ROW_IS_SHARE : 0U));
    writer_signed(writer, row->runs);
    writer_signed(writer, row->work);
    identity_write(writer, &row->identity);
    if (row->members.size || row->tree.id)
        writer_blob(writer, row->members);
    if (row->tree.id)
        run_write(writer, &row->tree);
    segment_finish(writer, start);
}

static void write_object(struct writer *writer, const struct object *object)
{
    struct writer part = {.scratch = writer->scratch};
    size_t start = segment_begin(writer, SEGMENT_OBJECT);
    object_write_table(&part, object);
    writer_blob(writer, writer_span(&part));
    writer_signed(writer, object->summary.runs);
    writer_signed(writer, object->summary.sum_max);
    part.size = 0;
    packed_write(&part, &object->tally);
    writer_blob(writer, writer_span(&part));
    segment_finish(writer, start);
}

/* Only one segment at a time is in memory. */
static void emit(FILE *out, struct writer *writer)
{
    fwrite(writer->bytes, 1, writer->size, out);
    scratch_rewind(writer->scratch, (struct scratch_mark){0});
    *writer = (struct writer){.scratch = writer->scratch};
}

void dpi_write(FILE *out, const struct profile *profile)
{
    struct scratch scratch = heap_scratch();
    struct writer writer = {.scratch = &scratch};
    segment_write_header(&writer, DPI_MAGIC, VERSION);
    size_t start = segment_begin(&writer, SEGMENT_SIZES);
    writer_varint(&writer, profile->row_count);
    writer_varint(&writer, profile->object_count);
    segment_finish(&writer, start);

    for (size_t i = 0; i < profile->row_count; i++) {
        write_row(&writer, &profile->rows[i]);
        emit(out, &writer);
    }
    for (size_t i = 0; i < profile->object_count; i++) {
        write_object(&writer, &profile->objects[i]);
        emit(out, &writer);
    }
    if (profile->label_map.size) {
        start = segment_begin(&writer, SEGMENT_LABELS);
        writer_blob(&writer, profile->label_map);
        segment_finish(&writer, start);
    }
    segment_write_end(&writer);
    emit(out, &writer);
    scratch_release(&scratch);
}
