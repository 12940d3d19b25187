/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What is alike stands together, in columns, since that compresses best. */
#include "portable/part.h"

#include "cli/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

enum column { NAMES, HEADS, GRAPHS, SIGNATURES, COUNTS, SITES, COLUMNS };

/* No zlib stream expands further, so a greater size is damage and needs no memory. */
enum { ZLIB_MOST_GROWTH = 1032 };

/* Most arcs take nothing, or all that is left of what has entered their block. Any other count
 * is stored as it is, or as what it leaves if that is less. */
enum count_code { TAKES_NOTHING, TAKES_ALL, TAKES_SOME };

static uint64_t folded(int64_t number)
{
    return (uint64_t)number << 1 ^ (uint64_t)(number >> 63);
}

static int64_t within_limit(int64_t count)
{
    return count > PORTABLE_COUNT_LIMIT    ? PORTABLE_COUNT_LIMIT
           : count < -PORTABLE_COUNT_LIMIT ? -PORTABLE_COUNT_LIMIT
                                           : count;
}

static void pass_on(int64_t *left, const struct graph_arc *arc, int64_t count)
{
    left[arc->from] = within_limit(left[arc->from] - count);
    left[arc->to] = within_limit(left[arc->to] + count);
}

static void write_counts(struct writer *writer, const struct portable_function *function)
{
    int64_t *left = xcalloc(function->graph.block_count, sizeof *left);
    for (uint32_t i = 0; i < function->graph.arc_count; i++) {
        const struct graph_arc *arc = &function->graph.arcs[i];
        int64_t count = within_limit(function->counts[i]);
        uint64_t taken = folded(count), rest = folded(left[arc->from] - count);
        writer_varint(writer, !taken  ? TAKES_NOTHING
                              : !rest ? TAKES_ALL
                                      : TAKES_SOME + (rest < taken ? rest << 1 | 1 : taken << 1));
        pass_on(left, arc, count);
    }
    free(left);
}

static void read_counts(struct cursor *cursor, struct portable_function *function,
                        struct scratch *scratch)
{
    function->counts = SCRATCH_ARRAY(scratch, int64_t, function->graph.arc_count);
    int64_t *left = xcalloc(function->graph.block_count, sizeof *left);
    for (uint32_t i = 0; i < function->graph.arc_count; i++) {
        const struct graph_arc *arc = &function->graph.arcs[i];
        uint64_t code = cursor_varint(cursor);
        int64_t count = code == TAKES_ALL ? left[arc->from] : 0;
        if (code >= TAKES_SOME) {
            code -= TAKES_SOME;
            int64_t number = (int64_t)(code >> 2 ^ (0 - (code >> 1 & 1)));
            count = within_limit(code & 1 ? left[arc->from] - number : number);
        }
        pass_on(left, arc, function->counts[i] = count);
    }
    free(left);
}

static void write_site(struct writer *writer, struct portable_site site)
{
    portable_site_trim(&site);
    writer_varint(writer, site.kind);
    writer_varint(writer, site.block);
    for (uint32_t i = 0; i < portable_site_words(site.kind); i++)
        writer_signed(writer, site.words[i]);
    if (counter_has_values(site.kind))
        writer_varint(writer, site.value_count);
    for (uint32_t i = 0; i < site.value_count; i++) {
        uint64_t previous = i ? (uint64_t)site.values[i - 1].value : 0;
        writer_signed(writer, (int64_t)((uint64_t)site.values[i].value - previous));
        writer_varint(writer, (uint64_t)site.values[i].count);
    }
}

static void read_site(struct cursor *cursor, uint32_t block_count, struct portable_site *site,
                      struct scratch *scratch)
{
    site->kind = cursor_below(cursor, COUNTER_IOR + 1);
    if (site->kind == COUNTER_ARCS)
        cursor_fail(cursor, "a value profile is of an unknown kind");
    site->block = cursor_below(cursor, block_count);
    for (uint32_t i = 0; i < portable_site_words(site->kind); i++)
        site->words[i] = cursor_signed(cursor);
    if (counter_has_values(site->kind))
        site->value_count = cursor_below(cursor, PORTABLE_SITE_VALUES + 1);
    site->values = SCRATCH_ARRAY(scratch, struct tally_value, site->value_count);
    for (uint32_t i = 0; i < site->value_count; i++) {
        uint64_t previous = i ? (uint64_t)site->values[i - 1].value : 0;
        site->values[i].value = (int64_t)(previous + (uint64_t)cursor_signed(cursor));
        site->values[i].count = (int64_t)(cursor_varint(cursor) & INT64_MAX);
    }
}

static void write_graph(struct writer *writer, const struct graph *graph)
{
    struct graph plain = {graph->block_count,
                          graph->arc_count,
                          SCRATCH_ARRAY(writer->scratch, struct graph_arc, graph->arc_count),
                          graph->ends_with_call,
                          {0}};
    for (uint32_t i = 0; i < graph->arc_count; i++) {
        plain.arcs[i] = graph->arcs[i];
        plain.arcs[i].counted = false;
    }
    struct writer encoded = {.scratch = writer->scratch};
    graph_write(&encoded, &(struct table_function){0}, &plain);
    writer_blob(writer, writer_span(&encoded));
}

static void write_function(struct writer columns[COLUMNS], const struct portable_function *function)
{
    writer_string(&columns[NAMES], function->name);
    writer_varint(&columns[HEADS], function->flags);
    if (!(function->flags & PORTABLE_RAN)) {
        writer_u32(&columns[SIGNATURES], function->digest);
        return;
    }
    writer_signed(&columns[HEADS], function->first_run);
    write_graph(&columns[GRAPHS], &function->graph);
    for (uint32_t block = GRAPH_EXIT + 1; block < function->graph.block_count; block++)
        signature_write(&columns[SIGNATURES], function->signatures[block]);
    write_counts(&columns[COUNTS], function);
    writer_varint(&columns[SITES], function->site_count);
    for (uint32_t i = 0; i < function->site_count; i++)
        write_site(&columns[SITES], function->sites[i]);
}

static bool read_function(struct cursor columns[COLUMNS], struct portable_function *function,
                          struct scratch *scratch)
{
    function->name = cursor_string(&columns[NAMES]);
    function->flags = cursor_below(&columns[HEADS], PORTABLE_ALL_FLAGS + 1);
    if (!(function->flags & PORTABLE_RAN)) {
        function->digest = cursor_u32(&columns[SIGNATURES]);
        return true;
    }
    function->first_run = cursor_signed(&columns[HEADS]);
    struct table_function holder = {.graph = cursor_blob(&columns[GRAPHS])};
    if (!graph_read(&holder, &function->graph, scratch))
        return false;
    uint32_t block_count = function->graph.block_count;
    function->signatures = SCRATCH_ARRAY(scratch, uint32_t, block_count);
    for (uint32_t block = GRAPH_EXIT + 1; block < block_count; block++)
        function->signatures[block] = signature_read(&columns[SIGNATURES]);
    function->digest = portable_digest(&function->graph, function->signatures);
    read_counts(&columns[COUNTS], function, scratch);
    function->site_count = cursor_count(&columns[SITES]);
    function->sites = SCRATCH_ARRAY(scratch, struct portable_site, function->site_count);
    for (uint32_t i = 0; i < function->site_count; i++)
        read_site(&columns[SITES], block_count, &function->sites[i], scratch);
    return true;
}

/* Writes one zlib stream, in which each piece gets codes of its own. */
static void compress_pieces(struct writer *writer, const struct writer *pieces, size_t count)
{
    z_stream stream = {0};
    if (deflateInit(&stream, Z_BEST_COMPRESSION) != Z_OK)
        out_of_memory();
    for (size_t i = 0; i < count; i++) {
        stream.next_in = pieces[i].bytes;
        stream.avail_in = (uInt)pieces[i].size;
        do {
            uint8_t output[BUFSIZ];
            stream.next_out = output;
            stream.avail_out = sizeof output;
            deflate(&stream, i + 1 < count ? Z_BLOCK : Z_FINISH);
            writer_bytes(writer, output, sizeof output - stream.avail_out);
        } while (!stream.avail_out);
    }
    deflateEnd(&stream);
}

void portable_part_write(struct writer *writer, const struct portable_part *part)
{
    struct scratch scratch = heap_scratch();
    struct writer columns[COLUMNS], pieces[COLUMNS];
    for (int i = 0; i < COLUMNS; i++)
        columns[i] = pieces[i] = (struct writer){.scratch = &scratch};
    for (uint32_t i = 0; i < part->function_count; i++)
        write_function(columns, &part->functions[i]);
    size_t plain_size = 0;
    writer_varint(pieces, part->function_count);
    for (int i = 0; i < COLUMNS; i++) {
        writer_blob(&pieces[i], writer_span(&columns[i]));
        plain_size += pieces[i].size;
    }

    writer_string(writer, part->source);
    writer_varint(writer, part->is_shared);
    writer_signed(writer, part->summary.runs);
    writer_signed(writer, part->summary.sum_max);
    writer_varint(writer, plain_size);
    compress_pieces(writer, pieces, COLUMNS);
    scratch_release(&scratch);
}

static bool read_functions(struct span plain, struct portable_part *part, struct scratch *scratch)
{
    struct cursor cursor = cursor_over(plain), columns[COLUMNS];
    part->function_count = cursor_count(&cursor);
    part->functions = SCRATCH_ARRAY(scratch, struct portable_function, part->function_count);
    for (int i = 0; i < COLUMNS; i++)
        columns[i] = cursor_over(cursor_blob(&cursor));
    for (uint32_t i = 0; i < part->function_count; i++) {
        struct portable_function *function = &part->functions[i];
        function->source = part->source;
        if (!read_function(columns, function, scratch) ||
            part->is_shared != !!(function->flags & PORTABLE_SHARED))
            return false;
    }
    for (int i = 0; i < COLUMNS; i++)
        cursor_join(&cursor, &columns[i]);
    return !cursor.error;
}

bool portable_part_read(struct cursor *cursor, struct portable_part *part, struct scratch *scratch)
{
    *part = (struct portable_part){.source = scratch_text(scratch, cursor_string(cursor))};
    part->is_shared = cursor_below(cursor, 2);
    part->summary.runs = cursor_signed(cursor);
    part->summary.sum_max = cursor_signed(cursor);
    uLongf size = cursor_below(cursor, (uint64_t)cursor_left(cursor) * ZLIB_MOST_GROWTH);
    if (cursor->error)
        return false;
    uint8_t *plain = SCRATCH_ARRAY(scratch, uint8_t, size);
    if (uncompress(plain, &size, cursor->next, cursor_left(cursor)) == Z_OK &&
        read_functions((struct span){plain, size}, part, scratch))
        return true;
    part->function_count = 0;
    return cursor_fail(cursor, "the functions of a part cannot be decoded");
}
