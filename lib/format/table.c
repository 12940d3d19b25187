/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "format/table.h"

enum { FORMAT_PLAIN = 1, FORMAT_WITH_SOURCE_CHECKSUM = 2 };

static bool has_kind(const struct table *table, unsigned kind)
{
    return table->kinds >> kind & 1;
}

bool table_read(struct cursor *cursor, struct table *table)
{
    *table = (struct table){.gcda_path = "", .directory = ""};
    uint64_t format = cursor_varint(cursor);
    if (format != FORMAT_PLAIN && format != FORMAT_WITH_SOURCE_CHECKSUM)
        return cursor_fail(cursor, "an object's table is of an unknown format");
    table->gcov_version = cursor_u32(cursor);
    table->stamp = cursor_u32(cursor);
    table->checksum = cursor_u32(cursor);
    table->kinds = cursor_below(cursor, 1U << COUNTER_KINDS);
    table->gcda_path = cursor_string(cursor);
    table->directory = cursor_string(cursor);
    if (format == FORMAT_WITH_SOURCE_CHECKSUM)
        table->source_checksum = cursor_u64(cursor);

    uint32_t *start = table->shape.start;
    for (unsigned kind = 0; kind < COUNTER_KINDS; kind++) {
        start[kind + 1] = start[kind];
        if (has_kind(table, kind))
            start[kind + 1] += cursor_below(cursor, TALLY_WORD_LIMIT + 1U - start[kind]);
    }
    table->function_count = cursor_count(cursor);
    table->functions = cursor_blob(cursor);
    table->notebook = cursor_span(cursor, cursor_left(cursor));
    return !cursor->error;
}

struct table_walk table_walk(const struct table *table)
{
    struct table_walk walk = {.table = table, .cursor = cursor_over(table->functions)};
    for (unsigned kind = 0; kind < COUNTER_KINDS; kind++)
        walk.function.first[kind] = table->shape.start[kind];
    return walk;
}

bool table_next(struct table_walk *walk)
{
    if (walk->done == walk->table->function_count)
        return false;

    struct cursor *cursor = &walk->cursor;
    struct table_function *function = &walk->function;
    function->number = walk->done++;
    function->ident = cursor_u32(cursor);
    function->lineno_checksum = cursor_u32(cursor);
    function->cfg_checksum = cursor_u32(cursor);
    uint32_t present = cursor_below(cursor, 1U << COUNTER_KINDS);
    for (unsigned kind = 0; kind < COUNTER_KINDS; kind++) {
        function->first[kind] += function->words[kind];
        function->words[kind] = 0;
        if (!(present >> kind & 1))
            continue;
        uint32_t room = walk->table->shape.start[kind + 1] - function->first[kind];
        function->words[kind] = cursor_below(cursor, room + 1U);
        if (counter_has_values(kind) && function->words[kind] % TOPN_WORDS)
            cursor_fail(cursor, "a top-N site is incomplete");
    }
    function->graph = cursor_blob(cursor);
    return !cursor->error;
}

bool table_check(struct cursor *cursor, const struct table *table)
{
    struct table_walk walk = table_walk(table);
    walk.cursor.origin = cursor->origin;
    while (table_next(&walk))
        continue;

    bool filled = cursor_left(&walk.cursor) == 0;
    for (unsigned kind = 0; kind < COUNTER_KINDS; kind++)
        if (walk.function.first[kind] + walk.function.words[kind] != table->shape.start[kind + 1])
            filled = false;
    if (!filled)
        cursor_fail(&walk.cursor, "an object's functions disagree with its totals");
    return cursor_join(cursor, &walk.cursor);
}

static void write_function(struct writer *writer, const struct table_function *function)
{
    writer_u32(writer, function->ident);
    writer_u32(writer, function->lineno_checksum);
    writer_u32(writer, function->cfg_checksum);
    uint32_t present = 0;
    for (unsigned kind = 0; kind < COUNTER_KINDS; kind++)
        present |= (uint32_t)(function->words[kind] != 0) << kind;
    writer_varint(writer, present);
    for (unsigned kind = 0; kind < COUNTER_KINDS; kind++)
        if (function->words[kind])
            writer_varint(writer, function->words[kind]);
    writer_blob(writer, function->graph);
}

void table_write(struct writer *writer, const struct table *table,
                 const struct table_function *functions)
{
    writer_varint(writer, table->source_checksum ? FORMAT_WITH_SOURCE_CHECKSUM : FORMAT_PLAIN);
    writer_u32(writer, table->gcov_version);
    writer_u32(writer, table->stamp);
    writer_u32(writer, table->checksum);
    writer_varint(writer, table->kinds);
    writer_string(writer, table->gcda_path);
    writer_string(writer, table->directory ? table->directory : "");
    if (table->source_checksum)
        writer_u64(writer, table->source_checksum);

    for (unsigned kind = 0; kind < COUNTER_KINDS; kind++) {
        uint64_t words = 0;
        for (uint32_t i = 0; i < table->function_count; i++)
            words += functions[i].words[kind];
        if (has_kind(table, kind))
            writer_varint(writer, words);
    }

    struct writer body = {.scratch = writer->scratch};
    for (uint32_t i = 0; i < table->function_count; i++)
        write_function(&body, &functions[i]);
    writer->failed |= body.failed;
    writer_varint(writer, table->function_count);
    writer_blob(writer, writer_span(&body));
    writer_bytes(writer, table->notebook.bytes, table->notebook.size);
}
