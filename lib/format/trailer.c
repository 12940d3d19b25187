/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "format/trailer.h"

#include "base/checksum.h"

#include <string.h>

/* The last byte of the opening mark is the version. No end of one mark starts the other. */
static const uint8_t OPENING[] = {'a', 'r', 'c', 1}, CLOSING[] = {'t', 'l', 'l', 'y'};

/* It is found from the end of the file, since damage can move the closing zero word. */
struct footer {
    uint32_t subject_size;
    uint32_t identity;
    uint64_t records_checksum;
    uint64_t own_checksum; /* From the opening mark up to here. */
    uint32_t runs, sum_max;
};

enum { FOOTER_SIZE = 36, UNCOVERED_SIZE = 20, SUMMARY_FROM_END = 12 };

static uint32_t identity_of(const struct gcov_header *header)
{
    return header->version ^ header->stamp ^ header->checksum;
}

static uint64_t checksum_between(const uint8_t *bytes, size_t start, size_t end)
{
    return checksum((struct span){bytes + start, end - start});
}

static bool find_footer(struct span file, struct footer *footer)
{
    if (file.size < FOOTER_SIZE + sizeof OPENING ||
        memcmp(file.bytes + file.size - sizeof CLOSING, CLOSING, sizeof CLOSING) != 0)
        return false;
    struct cursor cursor =
        cursor_over((struct span){file.bytes + file.size - FOOTER_SIZE, FOOTER_SIZE});
    footer->subject_size = cursor_u32(&cursor);
    footer->identity = cursor_u32(&cursor);
    footer->records_checksum = cursor_u64(&cursor);
    footer->own_checksum = cursor_u64(&cursor);
    footer->runs = cursor_u32(&cursor);
    footer->sum_max = cursor_u32(&cursor);
    return true;
}

size_t trailer_subject_size(struct span file)
{
    struct footer footer;
    return find_footer(file, &footer) && footer.subject_size < file.size ? footer.subject_size : 0;
}

static bool is_whole(struct span file, const struct footer *footer)
{
    return footer->subject_size <= file.size - FOOTER_SIZE - sizeof OPENING &&
           footer->own_checksum ==
               checksum_between(file.bytes, footer->subject_size, file.size - UNCOVERED_SIZE);
}

static bool opens_at(struct span file, size_t offset)
{
    size_t left = file.size - offset;
    return left &&
           memcmp(file.bytes + offset, OPENING, left < sizeof OPENING ? left : sizeof OPENING) == 0;
}

/* Another writer changes at least two things, and a small accident only one. */
static bool compare(struct cursor *cursor, struct span file, const struct trailer_subject *subject,
                    const struct footer *footer, enum trailer_state *state)
{
    uint32_t runs_change = subject->runs ^ footer->runs;
    bool new_maximum = subject->sum_max != footer->sum_max;
    bool new_identity = identity_of(&subject->header) != footer->identity;
    bool new_records = subject->size != footer->subject_size ||
                       footer->records_checksum !=
                           checksum_between(file.bytes, subject->records_offset, subject->size);

    *state = TRAILER_STALE;
    if ((runs_change && new_maximum) || (new_identity && (new_records || runs_change)))
        return true;
    if (new_identity)
        return cursor_fail_at(cursor, 0, "the header differs from its copy in the trailer");
    if (new_records)
        return cursor_fail_at(cursor, subject->records_offset,
                              "the counts do not match their checksum");
    if (new_maximum || subject->runs < footer->runs)
        return cursor_fail_at(cursor, subject->records_offset - 2 * sizeof(uint32_t),
                              "the summary differs from its copy in the trailer");
    if (!runs_change)
        *state = TRAILER_SEALED;
    else if (!(runs_change & (runs_change - 1)))
        *state = TRAILER_DOUBTFUL;
    return true;
}

bool trailer_read(struct cursor *cursor, struct span file, const struct trailer_subject *subject,
                  struct trailer *trailer)
{
    *trailer = (struct trailer){.state = TRAILER_NONE};
    struct footer footer;
    bool found = find_footer(file, &footer);
    if (!found || !is_whole(file, &footer)) {
        /* libgcov touches a trailer only by growing into it. */
        if (opens_at(file, subject->size) || (found && footer.subject_size == subject->size))
            return cursor_fail_at(cursor, subject->size, "the trailer is damaged or cut short");
        return true;
    }
    if (!opens_at(file, footer.subject_size))
        return true; /* Of a later version. */

    size_t start = footer.subject_size + sizeof OPENING;
    trailer->entries = (struct span){file.bytes + start, file.size - FOOTER_SIZE - start};
    trailer->summary_offset = file.size - SUMMARY_FROM_END;
    return compare(cursor, file, subject, &footer, &trailer->state);
}

struct span trailer_entries_of(struct span file)
{
    struct footer footer;
    if (!find_footer(file, &footer) || !is_whole(file, &footer) ||
        !opens_at(file, footer.subject_size))
        return (struct span){0};
    size_t start = footer.subject_size + sizeof OPENING;
    return (struct span){file.bytes + start, file.size - FOOTER_SIZE - start};
}

void trailer_write(struct writer *writer, const struct trailer_subject *subject,
                   struct span entries)
{
    if (!writer_reserve(writer, sizeof OPENING + entries.size + FOOTER_SIZE))
        return;
    bool big_endian = writer->big_endian;
    writer->big_endian = false;
    writer_bytes(writer, OPENING, sizeof OPENING);
    writer_bytes(writer, entries.bytes, entries.size);
    writer_u32(writer, (uint32_t)subject->size);
    writer_u32(writer, identity_of(&subject->header));
    writer_u64(writer, checksum_between(writer->bytes, subject->records_offset, subject->size));
    writer_u64(writer, checksum_between(writer->bytes, subject->size, writer->size));
    writer_u32(writer, subject->runs);
    writer_u32(writer, subject->sum_max);
    writer_bytes(writer, CLOSING, sizeof CLOSING);
    writer->big_endian = big_endian;
}

bool trailer_next_entry(struct cursor *entries, uint64_t *tag, struct span *body)
{
    if (!cursor_left(entries))
        return false;
    *tag = cursor_varint(entries);
    *body = cursor_blob(entries);
    return !entries->error;
}

void trailer_add_number(struct writer *entries, enum trailer_tag tag, uint64_t number)
{
    writer_varint(entries, tag);
    writer_varint(entries, sizeof number);
    writer_u64(entries, number);
}

uint64_t trailer_number(struct span entries, enum trailer_tag wanted)
{
    struct cursor cursor = cursor_over(entries);
    uint64_t tag;
    for (struct span body; trailer_next_entry(&cursor, &tag, &body);) {
        struct cursor number = cursor_over(body);
        if (tag == wanted)
            return cursor_u64(&number);
    }
    return 0;
}
