/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "base/writer.h"

#include <string.h>

enum { SMALLEST_BUFFER = 64, LONGEST_VARINT = 10 };

static bool grow(struct writer *writer, size_t size)
{
    size_t capacity = writer->capacity ? 2 * writer->capacity : SMALLEST_BUFFER;
    if (capacity - writer->size < size)
        capacity = writer->size + size;
    uint8_t *bytes = capacity < size ? NULL : scratch_take(writer->scratch, capacity, 1);
    if (!bytes) {
        writer->failed = true;
        return false;
    }
    if (writer->size)
        memcpy(bytes, writer->bytes, writer->size);
    writer->bytes = bytes;
    writer->capacity = capacity;
    return true;
}

bool writer_reserve(struct writer *writer, size_t size)
{
    return !writer->failed && (writer->capacity - writer->size >= size || grow(writer, size));
}

void writer_bytes(struct writer *writer, const void *bytes, size_t size)
{
    if (size && writer_reserve(writer, size)) {
        memcpy(writer->bytes + writer->size, bytes, size);
        writer->size += size;
    }
}

static bool is_swapped(const struct writer *writer)
{
    return writer->big_endian != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
}

void writer_patch_u32(struct writer *writer, size_t offset, uint32_t number)
{
    number = is_swapped(writer) ? __builtin_bswap32(number) : number;
    if (!writer->failed)
        __builtin_memcpy(writer->bytes + offset, &number, sizeof number);
}

void writer_patch_u64(struct writer *writer, size_t offset, uint64_t number)
{
    number = is_swapped(writer) ? __builtin_bswap64(number) : number;
    if (!writer->failed)
        __builtin_memcpy(writer->bytes + offset, &number, sizeof number);
}

void writer_u32(struct writer *writer, uint32_t number)
{
    if (writer_reserve(writer, sizeof number)) {
        writer_patch_u32(writer, writer->size, number);
        writer->size += sizeof number;
    }
}

void writer_u64(struct writer *writer, uint64_t number)
{
    if (writer_reserve(writer, sizeof number)) {
        writer_patch_u64(writer, writer->size, number);
        writer->size += sizeof number;
    }
}

void writer_varint(struct writer *writer, uint64_t number)
{
    if (!writer_reserve(writer, LONGEST_VARINT))
        return;
    uint8_t *next = writer->bytes + writer->size;
    for (; number >= 0x80; number >>= 7)
        *next++ = (uint8_t)(number | 0x80);
    *next++ = (uint8_t)number;
    writer->size = (size_t)(next - writer->bytes);
}

void writer_signed(struct writer *writer, int64_t number)
{
    writer_varint(writer, ((uint64_t)number << 1) ^ (number < 0 ? UINT64_MAX : 0));
}

void writer_blob(struct writer *writer, struct span span)
{
    writer_varint(writer, span.size);
    writer_bytes(writer, span.bytes, span.size);
}

void writer_string(struct writer *writer, const char *text)
{
    writer_bytes(writer, text, strlen(text) + 1);
}
