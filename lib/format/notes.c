/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Strings are sorted, so each is stored as how much it shares with the one before, and the rest.
 * Lines and calls are stored as distances from the one before. */
#include "format/notes.h"

#include <string.h>

/* Bounds the memory that a short, hostile table can ask for. */
enum { MOST_SHARED = 255 };

enum { IS_ARTIFICIAL = 1, IS_PUBLIC = 2 };

bool notes_read_strings(const struct table *table, struct notes_strings *strings,
                        struct scratch *scratch)
{
    *strings = (struct notes_strings){0};
    struct cursor cursor = cursor_over(table->strings);
    uint32_t count = cursor_count(&cursor);
    const char **text = SCRATCH_ARRAY(scratch, const char *, count);
    if (!text)
        return false;
    const char *last = "";
    size_t last_length = 0;
    for (uint32_t i = 0; i < count; i++) {
        size_t shared = cursor_below(&cursor, MOST_SHARED + 1);
        const char *rest = cursor_string(&cursor);
        size_t length = shared + strlen(rest);
        char *whole = SCRATCH_ARRAY(scratch, char, length + 1);
        if (!whole || shared > last_length)
            return false;
        memcpy(whole, last, shared);
        memcpy(whole + shared, rest, length - shared);
        text[i] = last = whole;
        last_length = length;
    }
    if (cursor.error)
        return false;
    *strings = (struct notes_strings){count, text};
    return true;
}

void notes_write_strings(struct writer *writer, const struct notes_strings *strings)
{
    writer_varint(writer, strings->count);
    const char *last = "";
    for (uint32_t i = 0; i < strings->count; i++) {
        const char *text = strings->text[i];
        size_t shared = 0;
        while (shared < MOST_SHARED && last[shared] && last[shared] == text[shared])
            shared++;
        writer_varint(writer, shared);
        writer_string(writer, text + shared);
        last = text;
    }
}

/* Moves `place` on. The block's distance has a flag below it for a change of file. */
static void read_place(struct cursor *cursor, struct notes_line *place, uint32_t string_count,
                       uint32_t block_count)
{
    uint32_t head = cursor_below(cursor, 2 * (uint64_t)(block_count - place->block));
    place->block += head >> 1;
    if (head & 1)
        place->file = cursor_below(cursor, string_count);
    place->line += (uint32_t)cursor_signed(cursor);
}

static void write_place(struct writer *writer, struct notes_line *last, struct notes_line place)
{
    writer_varint(writer, (uint64_t)(place.block - last->block) << 1 | (place.file != last->file));
    if (place.file != last->file)
        writer_varint(writer, place.file);
    writer_signed(writer, (int64_t)place.line - last->line);
    *last = place;
}

static void read_calls(struct cursor *cursor, const struct table_function *function,
                       uint32_t string_count, uint32_t block_count, struct notes *notes)
{
    struct notes_line place = {0, notes->file, notes->line};
    for (uint32_t i = 0; i < notes->call_count; i++) {
        read_place(cursor, &place, string_count, block_count);
        uint32_t code = cursor_below(cursor, UINT32_MAX);
        struct notes_call call = {place.block, place.file, place.line, code & 3, code >> 2};
        uint32_t bound = call.kind == CALL_DIRECT ? string_count
                         : call.kind == CALL_PROFILED
                             ? function->words[COUNTER_INDIRECT] / TOPN_WORDS
                             : call.kind == CALL_UNKNOWN;
        if (call.callee >= bound)
            cursor_fail(cursor, "a call's target is missing");
        notes->calls[i] = call;
    }
}

bool notes_read(const struct table_function *function, const struct notes_strings *strings,
                uint32_t block_count, struct notes *notes, struct scratch *scratch)
{
    *notes = (struct notes){0};
    struct cursor cursor = cursor_over(function->notes);
    notes->name = cursor_below(&cursor, strings->count);
    notes->file = cursor_below(&cursor, strings->count);
    notes->line = (uint32_t)cursor_varint(&cursor);
    notes->end_line = notes->line + (uint32_t)cursor_signed(&cursor);
    notes->profile_id = (uint32_t)cursor_varint(&cursor);
    uint64_t flags = cursor_varint(&cursor);
    notes->artificial = flags & IS_ARTIFICIAL;
    notes->is_public = flags & IS_PUBLIC;
    notes->line_count = cursor_count(&cursor);
    notes->call_count = cursor_count(&cursor);
    notes->lines = SCRATCH_ARRAY(scratch, struct notes_line, notes->line_count);
    notes->calls = SCRATCH_ARRAY(scratch, struct notes_call, notes->call_count);
    if (!notes->lines || !notes->calls)
        return false;

    struct notes_line place = {0, notes->file, notes->line};
    for (uint32_t i = 0; i < notes->line_count; i++) {
        read_place(&cursor, &place, strings->count, block_count);
        notes->lines[i] = place;
    }
    read_calls(&cursor, function, strings->count, block_count, notes);
    return !cursor.error;
}

void notes_write(struct writer *writer, const struct notes *notes)
{
    writer_varint(writer, notes->name);
    writer_varint(writer, notes->file);
    writer_varint(writer, notes->line);
    writer_signed(writer, (int64_t)notes->end_line - notes->line);
    writer_varint(writer, notes->profile_id);
    writer_varint(writer,
                  (notes->artificial ? IS_ARTIFICIAL : 0U) | (notes->is_public ? IS_PUBLIC : 0U));
    writer_varint(writer, notes->line_count);
    writer_varint(writer, notes->call_count);

    struct notes_line last = {0, notes->file, notes->line};
    for (uint32_t i = 0; i < notes->line_count; i++)
        write_place(writer, &last, notes->lines[i]);
    last = (struct notes_line){0, notes->file, notes->line};
    for (uint32_t i = 0; i < notes->call_count; i++) {
        const struct notes_call *call = &notes->calls[i];
        write_place(writer, &last, (struct notes_line){call->block, call->file, call->line});
        writer_varint(writer, (uint64_t)call->callee << 2 | call->kind);
    }
}
