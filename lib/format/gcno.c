/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "format/gcno.h"

#include "base/checksum.h"

enum { PAIR_SIZE = 8 };

static const char *read_name(struct cursor *cursor, const struct gcno *gcno)
{
    const char *name = gcov_read_string(cursor, &gcno->header.dialect);
    return name ? name : "";
}

bool gcno_open(struct gcno *gcno, struct span file)
{
    *gcno = (struct gcno){.cursor = cursor_over(file)};
    gcov_read_header(&gcno->cursor, GCNO_MAGIC, &gcno->header);
    gcno->directory = read_name(&gcno->cursor, gcno);
    gcno->has_unexecuted_blocks = cursor_u32(&gcno->cursor) != 0;
    return !gcno->cursor.error;
}

bool gcno_next_arc(struct gcno_record *record, struct gcno_arc *arc)
{
    if (!cursor_left(&record->raw.body))
        return false;
    arc->to = cursor_u32(&record->raw.body);
    arc->flags = cursor_u32(&record->raw.body);
    return true;
}

bool gcno_next_line(const struct gcno *gcno, struct gcno_record *record, struct gcno_line *line)
{
    line->line = cursor_u32(&record->raw.body);
    if (!line->line)
        line->file = gcov_read_string(&record->raw.body, &gcno->header.dialect);
    return line->line || line->file;
}

bool gcno_next_place(const struct gcno *gcno, struct gcno_record *record, struct gcno_line *line)
{
    if (!gcno_next_line(gcno, record, line))
        return false;
    struct cursor ahead = record->raw.body;
    if (!line->line && cursor_u32(&ahead))
        line->line = cursor_u32(&record->raw.body);
    return true;
}

bool gcno_next_condition(struct gcno_record *record, struct gcno_condition *condition)
{
    if (!cursor_left(&record->raw.body))
        return false;
    condition->block = cursor_u32(&record->raw.body);
    condition->terms = cursor_u32(&record->raw.body);
    return true;
}

static void read_function(struct gcno *gcno, struct cursor *body, struct gcno_function *function)
{
    function->ident = cursor_u32(body);
    function->lineno_checksum = cursor_u32(body);
    function->cfg_checksum = cursor_u32(body);
    function->name = read_name(body, gcno);
    function->artificial = cursor_u32(body) != 0;
    function->file = read_name(body, gcno);
    function->line = cursor_u32(body);
    function->column = cursor_u32(body);
    function->end_line = cursor_u32(body);
    function->end_column = cursor_u32(body);
    gcno->in_function = true;
    gcno->block_count = 0;
}

/* Reads what precedes the items. */
static void read_head(struct gcno *gcno, struct gcno_record *record)
{
    struct cursor *body = &record->raw.body;
    uint32_t tag = record->raw.tag;
    if (tag == TAG_FUNCTION)
        read_function(gcno, body, &record->function);
    else if (tag == TAG_BLOCKS)
        record->count = gcno->block_count = cursor_u32(body);
    else if (tag == TAG_PATHS)
        record->count = cursor_u32(body);
    else if (tag == TAG_ARCS || tag == TAG_LINES)
        record->block = cursor_u32(body);
    else if (tag != TAG_CONDITIONS)
        cursor_fail_at(body, record->raw.offset, "a record has an unknown tag");

    if (tag == TAG_ARCS || tag == TAG_CONDITIONS)
        record->count = (uint32_t)(cursor_left(body) / PAIR_SIZE);
    if (!gcno->in_function)
        cursor_fail_at(body, record->raw.offset, "a record is outside any function");
}

/* Works on a copy, so that the caller can read the items again. */
static bool check_items(struct gcno *gcno, struct gcno_record record)
{
    uint32_t tag = record.raw.tag, highest = record.block;
    struct gcno_line line = {NULL, 0};
    for (struct gcno_arc arc; tag == TAG_ARCS && gcno_next_arc(&record, &arc);)
        highest = arc.to > highest ? arc.to : highest;
    for (struct gcno_condition item; tag == TAG_CONDITIONS && gcno_next_condition(&record, &item);)
        highest = item.block > highest ? item.block : highest;
    while (tag == TAG_LINES && gcno_next_line(gcno, &record, &line))
        continue;

    if (cursor_left(&record.raw.body))
        cursor_fail(&record.raw.body, "a record is longer than its contents");
    if ((tag == TAG_ARCS || tag == TAG_LINES || highest) && highest >= gcno->block_count)
        cursor_fail_at(&record.raw.body, record.raw.offset, "a block number is out of range");
    return cursor_join(&gcno->cursor, &record.raw.body);
}

static void read_appendix(struct gcno *gcno, size_t offset)
{
    struct cursor *cursor = &gcno->cursor;
    cursor->big_endian = false;
    if (cursor_left(cursor) < sizeof(uint32_t) + sizeof(uint64_t) ||
        cursor_u32(cursor) != GCNO_APPENDIX_MAGIC) {
        cursor_fail_at(cursor, offset, "a record has no tag");
        return;
    }
    struct span appendix = cursor_span(cursor, cursor_left(cursor) - sizeof(uint64_t));
    if (cursor_u64(cursor) == checksum(appendix))
        gcno->appendix = appendix;
    else
        cursor_fail_at(cursor, offset, "the appendix does not match its checksum");
}

bool gcno_next(struct gcno *gcno, struct gcno_record *record)
{
    *record = (struct gcno_record){0};
    if (!cursor_left(&gcno->cursor))
        return false;
    if (!gcov_read_record(&gcno->cursor, &gcno->header.dialect, &record->raw)) {
        if (cursor_left(&gcno->cursor))
            read_appendix(gcno, record->raw.offset);
        return false;
    }
    read_head(gcno, record);
    return check_items(gcno, *record);
}
