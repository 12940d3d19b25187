/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "format/segment.h"

#include "base/checksum.h"

#include <string.h>

enum { ID_SIZE = 4, HEAD_SIZE = ID_SIZE + 8, CHECKSUM_SIZE = 8 };

bool segment_has_magic(struct span file, const char *magic)
{
    return file.size >= SEGMENT_MAGIC_SIZE && memcmp(file.bytes, magic, SEGMENT_MAGIC_SIZE) == 0;
}

uint32_t segment_read_header(struct cursor *cursor, const char *magic, uint32_t newest)
{
    size_t start = cursor_offset(cursor);
    if (!segment_has_magic(cursor_span(cursor, SEGMENT_MAGIC_SIZE), magic))
        cursor_fail_at(cursor, start, "the file does not begin as arctally's do");
    uint32_t version = cursor_u32(cursor);
    if (version == 0 || version > newest)
        cursor_fail_at(cursor, start + SEGMENT_MAGIC_SIZE,
                       "the format's version is unknown, maybe that of a newer arctally");
    return cursor->error ? 0 : version;
}

void segment_write_header(struct writer *writer, const char *magic, uint32_t version)
{
    writer_bytes(writer, magic, SEGMENT_MAGIC_SIZE);
    writer_u32(writer, version);
}

bool segment_next(struct cursor *cursor, struct segment *segment)
{
    const uint8_t *start = cursor->next;
    size_t offset = cursor_offset(cursor);
    if (cursor_left(cursor) < HEAD_SIZE + CHECKSUM_SIZE)
        return cursor_fail(cursor, "the file is cut short");
    segment->id = cursor_u32(cursor);
    uint64_t size = cursor_u64(cursor);
    if (size > cursor_left(cursor) - CHECKSUM_SIZE)
        return cursor_fail_at(cursor, offset, "a segment runs past the end of the file");
    segment->body = cursor_part(cursor, (size_t)size);
    if (cursor_u64(cursor) != checksum((struct span){start, HEAD_SIZE + (size_t)size}))
        return cursor_fail_at(cursor, offset, "a segment does not match its checksum");
    return segment->id != SEGMENT_END;
}

size_t segment_begin(struct writer *writer, uint32_t id)
{
    size_t start = writer->size;
    writer_u32(writer, id);
    writer_u64(writer, 0);
    return start;
}

void segment_finish(struct writer *writer, size_t start)
{
    if (writer->failed)
        return;
    writer_patch_u64(writer, start + ID_SIZE, writer->size - start - HEAD_SIZE);
    writer_u64(writer, checksum((struct span){writer->bytes + start, writer->size - start}));
}

void segment_write_end(struct writer *writer)
{
    segment_finish(writer, segment_begin(writer, SEGMENT_END));
}
