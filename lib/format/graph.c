/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Each block is a list of arcs, and each arc one varint: flags, above them the distance to go. The
 * two commonest arcs are only flags in the head of their block. */
#include "format/graph.h"

enum { ARC_COUNTED = 1, ARC_FAKE = 2, ARC_FLAG_BITS = 2 };

enum { ARC_TO_NEXT = 1 << ARC_FLAG_BITS, ARC_FAKE_EXIT = ARC_FAKE };

enum {
    BLOCK_ENDS_WITH_CALL = 1,
    BLOCK_GOES_ON = 2, /* Its first arc is ARC_TO_NEXT, counted or not. */
    BLOCK_GOES_ON_COUNTED = 4,
    BLOCK_MAY_LEAVE = 8, /* Its last arc is ARC_FAKE_EXIT. */
    BLOCK_FLAG_BITS = 4, /* Above them is the number of other arcs. */
};

uint32_t graph_site_words(unsigned kind)
{
    if (kind == COUNTER_INTERVAL)
        return 4;
    return kind == COUNTER_POW2 || counter_has_values(kind) ? 2 : 0;
}

uint32_t graph_site_count(const struct table_function *function, unsigned kind)
{
    uint32_t words = graph_site_words(kind);
    return words ? function->words[kind] / words : 0;
}

/* The exit is 0; blocks near the arc's source get the next numbers. */
static uint64_t encode_target(const struct graph_arc *arc)
{
    if (arc->to == GRAPH_EXIT)
        return 0;
    return arc->to > arc->from ? 2 * (uint64_t)(arc->to - arc->from) - 1
                               : 2 * (uint64_t)(arc->from - arc->to) + 2;
}

static uint64_t decode_target(uint32_t from, uint64_t code)
{
    if (code == 0)
        return GRAPH_EXIT;
    return code & 1 ? from + (code + 1) / 2 : from - (code - 2) / 2;
}

static uint64_t read_arc(struct cursor *cursor, uint64_t head, bool is_first, bool is_last)
{
    if (is_first && head & BLOCK_GOES_ON)
        return ARC_TO_NEXT | (head & BLOCK_GOES_ON_COUNTED ? ARC_COUNTED : 0);
    return is_last && head & BLOCK_MAY_LEAVE ? ARC_FAKE_EXIT : cursor_varint(cursor);
}

static void read_arcs(struct cursor *cursor, struct graph *graph, uint32_t counters)
{
    uint32_t done = 0;
    for (uint32_t block = 0; block < graph->block_count; block++) {
        uint64_t head = cursor_varint(cursor);
        graph->ends_with_call[block] = head & BLOCK_ENDS_WITH_CALL;
        uint64_t count =
            (head >> BLOCK_FLAG_BITS) + !!(head & BLOCK_GOES_ON) + !!(head & BLOCK_MAY_LEAVE);
        for (uint64_t i = 0; i < count; i++) {
            uint64_t code = read_arc(cursor, head, i == 0, i == count - 1);
            uint64_t to = decode_target(block, code >> ARC_FLAG_BITS);
            if (done == graph->arc_count || to >= graph->block_count) {
                cursor_fail(cursor, "an arc is outside its graph");
                return;
            }
            graph->arcs[done++] =
                (struct graph_arc){block, (uint32_t)to, code & ARC_COUNTED, code & ARC_FAKE};
            counters -= (uint32_t)(code & ARC_COUNTED);
        }
    }
    if (done != graph->arc_count || counters != 0)
        cursor_fail(cursor, "a graph disagrees with its counters");
}

bool graph_read(const struct table_function *function, struct graph *graph, struct scratch *scratch)
{
    *graph = (struct graph){0};
    if (!function->graph.size)
        return false;
    struct cursor cursor = cursor_over(function->graph);
    graph->block_count = cursor_count(&cursor);
    graph->arc_count = cursor_below(&cursor, 2 * (uint64_t)cursor_left(&cursor));
    graph->arcs = SCRATCH_ARRAY(scratch, struct graph_arc, graph->arc_count);
    graph->ends_with_call = SCRATCH_ARRAY(scratch, bool, graph->block_count);
    if (graph->block_count <= GRAPH_EXIT || !graph->arcs || !graph->ends_with_call)
        return false;
    read_arcs(&cursor, graph, function->words[COUNTER_ARCS]);

    for (unsigned kind = 0; kind < COUNTER_KINDS; kind++) {
        uint32_t sites = graph_site_count(function, kind);
        if (!sites)
            continue;
        if (sites > cursor_left(&cursor))
            return false;
        graph->site_blocks[kind] = SCRATCH_ARRAY(scratch, uint32_t, sites);
        if (!graph->site_blocks[kind])
            return false;
        for (uint32_t site = 0; site < sites; site++)
            graph->site_blocks[kind][site] = cursor_below(&cursor, graph->block_count);
    }
    return !cursor.error;
}

static uint64_t encode_arc(const struct graph_arc *arc)
{
    return encode_target(arc) << ARC_FLAG_BITS | (arc->counted ? ARC_COUNTED : 0) |
           (arc->fake ? ARC_FAKE : 0);
}

static void write_block(struct writer *writer, const struct graph_arc *arc,
                        const struct graph_arc *end, bool ends_with_call)
{
    unsigned flags = ends_with_call ? BLOCK_ENDS_WITH_CALL : 0;
    if (arc < end && (encode_arc(arc) | ARC_COUNTED) == (ARC_TO_NEXT | ARC_COUNTED)) {
        flags |= BLOCK_GOES_ON | (arc->counted ? BLOCK_GOES_ON_COUNTED : 0);
        arc++;
    }
    if (arc < end && encode_arc(end - 1) == ARC_FAKE_EXIT) {
        flags |= BLOCK_MAY_LEAVE;
        end--;
    }
    writer_varint(writer, (uint64_t)(end - arc) << BLOCK_FLAG_BITS | flags);
    for (; arc < end; arc++)
        writer_varint(writer, encode_arc(arc));
}

void graph_write(struct writer *writer, const struct table_function *function,
                 const struct graph *graph)
{
    writer_varint(writer, graph->block_count);
    writer_varint(writer, graph->arc_count);
    uint32_t next = 0;
    for (uint32_t block = 0; block < graph->block_count; block++) {
        uint32_t end = next;
        while (end < graph->arc_count && graph->arcs[end].from == block)
            end++;
        write_block(writer, graph->arcs + next, graph->arcs + end, graph->ends_with_call[block]);
        next = end;
    }
    for (unsigned kind = 0; kind < COUNTER_KINDS; kind++) {
        const uint32_t *blocks = graph->site_blocks[kind];
        for (uint32_t site = 0; site < graph_site_count(function, kind); site++)
            writer_varint(writer, blocks ? blocks[site] : GRAPH_ENTRY);
    }
}
