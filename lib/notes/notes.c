/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Encodes one function's notes. Each line and call is stored as a step from the one before it,
 * because steps are small and alike, and so compress well. */
#include "notes/notes.h"

enum { IS_ARTIFICIAL = 1, IS_PUBLIC = 2, IS_FOR_COVERAGE = 4, IS_UNOPTIMISED = 8 };

/* The way from one place in a function to the next. Most steps fit in one byte, which holds
 * `lines * STEP_PARTS + blocks`. */
struct step {
    uint32_t blocks;
    uint32_t file; /* 0 if it stays the same, or else 1 more than its number. */
    int32_t lines;
};

/* A step to another file, or over many blocks, has STEP_LONG in place of its blocks. The blocks and
 * the file then follow as varints of their own. */
enum { STEP_PARTS = 8, STEP_LONG = STEP_PARTS - 1 };

static struct step read_step(struct cursor *cursor, uint32_t blocks_left, uint32_t string_count)
{
    int64_t head = cursor_signed(cursor);
    struct step step = {.blocks = (uint32_t)head % STEP_PARTS};
    step.lines = (int32_t)((head - step.blocks) / STEP_PARTS);
    if (step.blocks == STEP_LONG) {
        step.blocks = cursor_below(cursor, blocks_left);
        step.file = cursor_below(cursor, string_count + UINT64_C(1));
    }
    if (step.blocks >= blocks_left)
        cursor_fail(cursor, "a line is outside its graph");
    return step;
}

static void write_step(struct writer *writer, struct notes_line from, struct notes_line to)
{
    struct step step = {to.block - from.block, to.file == from.file ? 0 : to.file + 1,
                        (int32_t)(to.line - from.line)};
    bool is_long = step.file || step.blocks >= STEP_LONG;
    writer_signed(writer, (int64_t)step.lines * STEP_PARTS + (is_long ? STEP_LONG : step.blocks));
    if (is_long) {
        writer_varint(writer, step.blocks);
        writer_varint(writer, step.file);
    }
}

static struct notes_line take_step(struct notes_line from, struct step step)
{
    return (struct notes_line){from.block + step.blocks, step.file ? step.file - 1 : from.file,
                               from.line + (uint32_t)step.lines};
}

static struct notes_line first_place(const struct notes *notes)
{
    return (struct notes_line){0, notes->file, notes->line};
}

/* A call ends its block, so it is mostly on that block's last line, and steps from there. */
struct call_walk {
    struct notes_line place;
    uint32_t lines_passed;
};

static void pass_lines(struct call_walk *walk, const struct notes *notes, uint32_t block)
{
    for (; walk->lines_passed < notes->line_count; walk->lines_passed++) {
        const struct notes_line *line = &notes->lines[walk->lines_passed];
        if (line->block > block)
            break;
        walk->place.file = line->file;
        walk->place.line = line->line;
    }
}

static void read_calls(struct cursor *cursor, const struct table_function *function,
                       uint32_t string_count, uint32_t block_count, struct notes *notes)
{
    struct call_walk walk = {first_place(notes), 0};
    for (uint32_t i = 0; i < notes->call_count; i++) {
        struct step step = read_step(cursor, block_count - walk.place.block, string_count);
        pass_lines(&walk, notes, walk.place.block + step.blocks);
        struct notes_line place = walk.place = take_step(walk.place, step);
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

static void write_calls(struct writer *writer, const struct notes *notes)
{
    struct call_walk walk = {first_place(notes), 0};
    for (uint32_t i = 0; i < notes->call_count; i++) {
        const struct notes_call *call = &notes->calls[i];
        struct notes_line place = {call->block, call->file, call->line};
        pass_lines(&walk, notes, call->block);
        write_step(writer, walk.place, place);
        writer_varint(writer, (uint64_t)call->callee << 2 | call->kind);
        walk.place = place;
    }
}

/* Extras fill the rest of the page. One with a tag that this release does not know is skipped. */
static void read_extras(struct cursor *cursor, struct notes *notes)
{
    while (cursor_left(cursor)) {
        uint64_t tag = cursor_varint(cursor);
        struct span bytes = cursor_blob(cursor);
        if (tag < NOTES_EXTRA_TAGS)
            notes->extras[tag] = bytes;
    }
}

static void write_extras(struct writer *writer, const struct notes *notes)
{
    for (unsigned tag = 0; tag < NOTES_EXTRA_TAGS; tag++) {
        if (!notes->extras[tag].size)
            continue;
        writer_varint(writer, tag);
        writer_blob(writer, notes->extras[tag]);
    }
}

bool notes_read(const struct notebook *notebook, const struct table_function *function,
                uint32_t block_count, struct notes *notes, struct scratch *scratch)
{
    *notes = (struct notes){0};
    if (function->number >= notebook->page_count)
        return false;
    uint32_t string_count = notebook->strings.count;
    struct cursor cursor = cursor_over(notebook->pages[function->number]);
    notes->name = cursor_below(&cursor, string_count);
    notes->file = cursor_below(&cursor, string_count);
    notes->line = (uint32_t)cursor_varint(&cursor);
    notes->end_line = notes->line + (uint32_t)cursor_signed(&cursor);
    notes->profile_id = (uint32_t)cursor_varint(&cursor);
    uint64_t flags = cursor_varint(&cursor);
    notes->artificial = flags & IS_ARTIFICIAL;
    notes->is_public = flags & IS_PUBLIC;
    notes->is_for_coverage = flags & IS_FOR_COVERAGE;
    notes->is_unoptimised = flags & IS_UNOPTIMISED;
    notes->line_count = cursor_count(&cursor);
    notes->call_count = cursor_count(&cursor);
    notes->lines = SCRATCH_ARRAY(scratch, struct notes_line, notes->line_count);
    notes->calls = SCRATCH_ARRAY(scratch, struct notes_call, notes->call_count);
    if (!notes->lines || !notes->calls)
        return false;

    struct notes_line place = first_place(notes);
    for (uint32_t i = 0; i < notes->line_count; i++) {
        place = take_step(place, read_step(&cursor, block_count - place.block, string_count));
        notes->lines[i] = place;
    }
    read_calls(&cursor, function, string_count, block_count, notes);
    read_extras(&cursor, notes);
    return !cursor.error;
}

void notes_write(struct writer *writer, const struct notes *notes)
{
    writer_varint(writer, notes->name);
    writer_varint(writer, notes->file);
    writer_varint(writer, notes->line);
    writer_signed(writer, (int64_t)notes->end_line - notes->line);
    writer_varint(writer, notes->profile_id);
    writer_varint(writer, (notes->artificial ? IS_ARTIFICIAL : 0U) |
                              (notes->is_public ? IS_PUBLIC : 0U) |
                              (notes->is_for_coverage ? IS_FOR_COVERAGE : 0U) |
                              (notes->is_unoptimised ? IS_UNOPTIMISED : 0U));
    writer_varint(writer, notes->line_count);
    writer_varint(writer, notes->call_count);

    for (uint32_t i = 0; i < notes->line_count; i++)
        write_step(writer, i ? notes->lines[i - 1] : first_place(notes), notes->lines[i]);
    write_calls(writer, notes);
    write_extras(writer, notes);
}
