/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* The one way to read bytes that cannot be trusted.
 *
 * Every read is bounds-checked. The first error sticks, with its offset; after it reads give zeros
 * and nothing is left, so a decoder can check once at its end. Async-signal-safe. */
#ifndef ARCTALLY_BASE_CURSOR_H
#define ARCTALLY_BASE_CURSOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Bytes that someone else owns. */
struct span {
    const uint8_t *bytes;
    size_t size;
};

/* Bits past the end are 0. */
static inline bool span_has_bit(struct span bits, size_t number)
{
    return number / 8 < bits.size && bits.bytes[number / 8] >> number % 8 & 1;
}

struct cursor {
    const uint8_t *origin; /* Offsets count from here. */
    const uint8_t *next, *end;
    bool big_endian;   /* Of fixed-width numbers. Our own formats are little-endian. */
    const char *error; /* A static phrase, or null. */
    size_t error_offset;
};

static inline struct cursor cursor_over(struct span span)
{
    const uint8_t *end = span.size ? span.bytes + span.size : span.bytes; /* It may be null. */
    struct cursor cursor = {span.bytes, span.bytes, end, false, NULL, 0};
    return cursor;
}

static inline size_t cursor_offset(const struct cursor *cursor)
{
    return (size_t)(cursor->next - cursor->origin);
}

static inline size_t cursor_left(const struct cursor *cursor)
{
    return (size_t)(cursor->end - cursor->next);
}

/* Records an error, unless there is one already. Both return false, for `return cursor_fail(...)`.
 */
bool cursor_fail(struct cursor *cursor, const char *cause);
bool cursor_fail_at(struct cursor *cursor, size_t offset, const char *cause);

/* The next `size` bytes, or an empty span. */
struct span cursor_span(struct cursor *cursor, size_t size);

/* A cursor over the next `size` bytes, with the same origin and byte order. cursor_join hands its
 * error back, and says whether all is well. */
struct cursor cursor_part(struct cursor *cursor, size_t size);
bool cursor_join(struct cursor *cursor, const struct cursor *part);

uint32_t cursor_u32(struct cursor *cursor);
uint64_t cursor_u64(struct cursor *cursor);

uint64_t cursor_long_varint(struct cursor *cursor);

/* Unsigned LEB128. */
static inline uint64_t cursor_varint(struct cursor *cursor)
{
    if (cursor->next < cursor->end && *cursor->next < 0x80)
        return *cursor->next++;
    return cursor_long_varint(cursor);
}

/* A varint that holds 0, -1, 1, -2... as 0, 1, 2, 3... */
static inline int64_t cursor_signed(struct cursor *cursor)
{
    uint64_t folded = cursor_varint(cursor);
    return (int64_t)((folded >> 1) ^ (0 - (folded & 1)));
}

/* A varint that must be less than `bound`. */
uint32_t cursor_below(struct cursor *cursor, uint64_t bound);

/* The number of items that follow, each of at least one byte: a lie is caught before anyone
 * allocates for it. */
uint32_t cursor_count(struct cursor *cursor);

/* A varint length, then as many bytes. */
struct span cursor_blob(struct cursor *cursor);

/* Text that ends in a zero byte. Never null. */
const char *cursor_string(struct cursor *cursor);

#endif
