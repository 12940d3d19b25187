/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "base/cursor.h"

#include <string.h>

static const char CUT_SHORT[] = "the data is cut short";

bool cursor_fail_at(struct cursor *cursor, size_t offset, const char *cause)
{
    if (!cursor->error) {
        cursor->error = cause;
        cursor->error_offset = offset;
    }
    cursor->end = cursor->next;
    return false;
}

bool cursor_fail(struct cursor *cursor, const char *cause)
{
    return cursor_fail_at(cursor, cursor_offset(cursor), cause);
}

struct span cursor_span(struct cursor *cursor, size_t size)
{
    struct span span = {cursor->next, 0};
    if (size > cursor_left(cursor)) {
        cursor_fail(cursor, CUT_SHORT);
        return span;
    }
    span.size = size;
    if (size) /* An empty cursor may be null, and C allows no arithmetic on that. */
        cursor->next += size;
    return span;
}

struct cursor cursor_part(struct cursor *cursor, size_t size)
{
    struct span span = cursor_span(cursor, size);
    return (struct cursor){cursor->origin,     span.bytes,    span.bytes + span.size,
                           cursor->big_endian, cursor->error, cursor->error_offset};
}

bool cursor_join(struct cursor *cursor, const struct cursor *part)
{
    if (part->error)
        cursor_fail_at(cursor, part->error_offset, part->error);
    return !cursor->error;
}

static bool is_swapped(const struct cursor *cursor)
{
    return cursor->big_endian != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
}

uint32_t cursor_u32(struct cursor *cursor)
{
    uint32_t number = 0;
    struct span span = cursor_span(cursor, sizeof number);
    if (span.size)
        __builtin_memcpy(&number, span.bytes, sizeof number);
    return is_swapped(cursor) ? __builtin_bswap32(number) : number;
}

uint64_t cursor_u64(struct cursor *cursor)
{
    uint64_t number = 0;
    struct span span = cursor_span(cursor, sizeof number);
    if (span.size)
        __builtin_memcpy(&number, span.bytes, sizeof number);
    return is_swapped(cursor) ? __builtin_bswap64(number) : number;
}

uint64_t cursor_long_varint(struct cursor *cursor)
{
    uint64_t number = 0;
    for (unsigned shift = 0; cursor->next < cursor->end; shift += 7) {
        uint64_t byte = *cursor->next;
        if (shift == 63 && byte > 1)
            return cursor_fail(cursor, "a number has more than 64 bits");
        cursor->next++;
        number |= (byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
    return cursor_fail(cursor, CUT_SHORT);
}

uint32_t cursor_below(struct cursor *cursor, uint64_t bound)
{
    size_t offset = cursor_offset(cursor);
    uint64_t number = cursor_varint(cursor);
    if (number >= bound || number > UINT32_MAX)
        return cursor_fail_at(cursor, offset, "a number is out of range");
    return (uint32_t)number;
}

uint32_t cursor_count(struct cursor *cursor)
{
    size_t offset = cursor_offset(cursor);
    uint64_t count = cursor_varint(cursor);
    if (count > cursor_left(cursor) || count > UINT32_MAX)
        return cursor_fail_at(cursor, offset, "a length is greater than the data");
    return (uint32_t)count;
}

struct span cursor_blob(struct cursor *cursor)
{
    return cursor_span(cursor, cursor_count(cursor));
}

const char *cursor_string(struct cursor *cursor)
{
    const uint8_t *zero = cursor_left(cursor) ? memchr(cursor->next, 0, cursor_left(cursor)) : NULL;
    if (!zero) {
        cursor_fail(cursor, CUT_SHORT);
        return "";
    }
    return (const char *)cursor_span(cursor, (size_t)(zero - cursor->next) + 1).bytes;
}
