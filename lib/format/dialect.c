/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "format/dialect.h"

#include "format/tally.h"

bool dialect_of(uint32_t version, struct dialect *dialect)
{
    /* "B22*" is 12.2: tens as a letter, units, minor version, and a mark for the kind of release.
     */
    unsigned tens = (version >> 24) - 'A';
    unsigned units = (version >> 16 & 0xff) - '0';
    unsigned minor = (version >> 8 & 0xff) - '0';
    unsigned major = 10 * tens + units;
    dialect->major = major;
    dialect->minor = minor;
    dialect->kinds = major < 14 ? COUNTER_CONDITIONS : major < 15 ? COUNTER_PATHS : COUNTER_KINDS;
    dialect->length_unit = major < 12 ? 4 : 1;
    dialect->has_checksum = major >= 12;
    return tens < 26 && units < 10 && minor < 10 && major >= OLDEST_GCC;
}

bool gcov_has_magic(struct span file, uint32_t magic)
{
    struct cursor cursor = cursor_over(file);
    uint32_t word = cursor_u32(&cursor);
    return word == magic || word == __builtin_bswap32(magic);
}

bool gcov_read_header(struct cursor *cursor, uint32_t magic, struct gcov_header *header)
{
    cursor->big_endian = false;
    uint32_t word = cursor_u32(cursor);
    cursor->big_endian = header->big_endian = word == __builtin_bswap32(magic);
    if (word != magic && !cursor->big_endian)
        cursor_fail_at(cursor, 0, magic == GCDA_MAGIC ? "not a .gcda file" : "not a .gcno file");

    header->version = cursor_u32(cursor);
    if (!dialect_of(header->version, &header->dialect))
        cursor_fail_at(cursor, sizeof magic, "the version is not that of GCC 11 or later");
    header->stamp = cursor_u32(cursor);
    header->checksum = header->dialect.has_checksum ? cursor_u32(cursor) : 0;
    return !cursor->error;
}

bool gcov_read_record(struct cursor *cursor, const struct dialect *dialect,
                      struct gcov_record *record)
{
    record->offset = cursor_offset(cursor);
    record->tag = cursor_u32(cursor);
    if (!record->tag)
        return false;

    uint32_t length = cursor_u32(cursor);
    record->all_zero = length > INT32_MAX;
    record->size = (size_t)(record->all_zero ? -length : length) * dialect->length_unit;
    if (record->all_zero && gcov_tag_kind(record->tag) >= dialect->kinds)
        return cursor_fail_at(cursor, record->offset, "a record has a negative length");
    if (!record->all_zero && record->size > cursor_left(cursor))
        return cursor_fail_at(cursor, record->offset, "a record is cut short by the file's end");
    record->body = cursor_part(cursor, record->all_zero ? 0 : record->size);
    return !cursor->error;
}

const char *gcov_read_string(struct cursor *cursor, const struct dialect *dialect)
{
    struct span text = cursor_span(cursor, (size_t)cursor_u32(cursor) * dialect->length_unit);
    if (!text.size)
        return NULL;
    if (text.bytes[text.size - 1]) {
        cursor_fail_at(cursor, cursor_offset(cursor) - 1, "a name has no end");
        return NULL;
    }
    return (const char *)text.bytes;
}
