/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Packs the notes of all an object's functions, and their strings, into one zlib stream. */
#include "notes/arithmetic.h"
#include "notes/notes.h"

#include <zlib.h>

/* Version 1 has no number. It starts with its size, which is never 0. */
enum { HAS_VERSION = 0, NOTEBOOK_VERSION = 2 };

/* No zlib stream expands further, so a greater size is damage and needs no memory. */
enum { ZLIB_MOST_GROWTH = 1032 };

static bool unpack(struct span packed, struct span *plain, struct scratch *scratch)
{
    struct cursor cursor = cursor_over(packed);
    if (cursor_varint(&cursor) != HAS_VERSION)
        return arithmetic_decode(packed, plain, scratch);
    if (cursor_varint(&cursor) != NOTEBOOK_VERSION)
        return false;

    uLongf size = cursor_below(&cursor, (uint64_t)packed.size * ZLIB_MOST_GROWTH);
    if (cursor.error)
        return false;
    uint8_t *bytes = SCRATCH_ARRAY(scratch, uint8_t, size);
    *plain = (struct span){bytes, size};
    return bytes && uncompress(bytes, &size, cursor.next, cursor_left(&cursor)) == Z_OK &&
           size == plain->size;
}

static void pack(struct writer *writer, struct span plain)
{
    writer_varint(writer, HAS_VERSION);
    writer_varint(writer, NOTEBOOK_VERSION);
    writer_varint(writer, plain.size);
    uLongf size = compressBound(plain.size);
    if (writer_reserve(writer, size) &&
        compress(writer->bytes + writer->size, &size, plain.bytes, plain.size) == Z_OK)
        writer->size += size;
    else
        writer->failed = true;
}

bool notebook_read(const struct table *table, struct notebook *notebook, struct scratch *scratch)
{
    *notebook = (struct notebook){0};
    struct span plain;
    if (!unpack(table->notebook, &plain, scratch))
        return false;
    struct cursor cursor = cursor_over(plain);
    uint32_t string_count = cursor_count(&cursor);
    const char **text = SCRATCH_ARRAY(scratch, const char *, string_count);
    struct span *pages = SCRATCH_ARRAY(scratch, struct span, table->function_count);
    if (!text || !pages)
        return false;
    for (uint32_t i = 0; i < string_count; i++)
        text[i] = cursor_string(&cursor);
    for (uint32_t i = 0; i < table->function_count; i++)
        pages[i] = cursor_blob(&cursor);
    if (cursor.error)
        return false;
    *notebook = (struct notebook){{string_count, text}, table->function_count, pages};
    return true;
}

void notebook_write(struct writer *writer, const struct notebook *notebook)
{
    struct writer plain = {.scratch = writer->scratch};
    writer_varint(&plain, notebook->strings.count);
    for (uint32_t i = 0; i < notebook->strings.count; i++)
        writer_string(&plain, notebook->strings.text[i]);
    for (uint32_t i = 0; i < notebook->page_count; i++)
        writer_blob(&plain, notebook->pages[i]);
    writer->failed |= plain.failed;
    pack(writer, writer_span(&plain));
}
