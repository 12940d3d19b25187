/* SPDX-License-Identifier: GPL-3.0-or-later */
/* From the counters of one copy of a function to the counts and places of its blocks. */
#include "counts/flow.h"
#include "report/model/adding.h"

#include <string.h>

static void set_ways(struct body *body, const struct graph *graph, const struct flow *flow,
                     struct scratch *memory)
{
    struct way *next = SCRATCH_ARRAY(memory, struct way, graph->arc_count);
    for (uint32_t i = 0; i < graph->arc_count; i++) {
        const struct graph_arc *arc = &graph->arcs[i];
        struct block *from = &body->blocks[arc->from];
        if (arc->fake)
            continue;
        if (!from->way_count++)
            from->ways = next;
        *next++ = (struct way){arc->to, flow->arcs[i]};
    }
}

static void set_lines(struct adding *adding, struct body *body, const struct notes *notes)
{
    body->lines = SCRATCH_ARRAY(&adding->model->body_memory, struct block_line, notes->line_count);
    for (const struct notes_line *line = notes->lines; line < notes->lines + notes->line_count;
         line++) {
        if (!line->line)
            continue;
        struct place place = adding_place(adding, line->file, line->line);
        struct block *block = &body->blocks[line->block];
        if (!block->place.line)
            block->place = place;
        if (block->place.source == place.source)
            block->last_line = place.line;
        body->lines[body->line_count++] = (struct block_line){line->block, place};
    }
}

static void put_at(struct block *block, struct place place)
{
    if (block->place.line)
        return;
    block->place = place;
    block->last_line = place.line;
}

/* GCC adds blocks of its own, and gives them no line. Each takes a line that runs whenever it does:
 * that of the only block before it, or else of the only block after it, or else the function's
 * last. */
static void place_the_rest(struct body *body, struct place start, uint32_t end_line,
                           struct scratch *scratch)
{
    struct block *blocks = body->blocks, *end = blocks + body->block_count;
    uint32_t *entries = SCRATCH_ARRAY(scratch, uint32_t, body->block_count);
    for (const struct block *block = blocks; block < end; block++)
        for (uint32_t i = 0; i < block->way_count; i++)
            entries[block->ways[i].to]++;
    put_at(&blocks[GRAPH_ENTRY], start);
    for (const struct block *block = blocks; block < end; block++)
        for (uint32_t i = 0; i < block->way_count; i++)
            if (entries[block->ways[i].to] == 1 && block->place.line)
                put_at(&blocks[block->ways[i].to],
                       (struct place){block->place.source, block->last_line});
    const struct place last = {start.source, end_line ? end_line : start.line};
    for (struct block *block = end; block-- > blocks;) {
        const struct block *next = block->way_count == 1 ? &blocks[block->ways->to] : NULL;
        put_at(block, next && next->place.line ? next->place : last);
    }
}

struct body *body_of_copy(struct adding *adding, const struct outline_function *copy)
{
    struct scratch *memory = &adding->model->body_memory;
    struct body *body = SCRATCH_ARRAY(memory, struct body, 1);
    body->cfg_checksum = copy->head.cfg_checksum;
    body->counter_count = copy->head.words[COUNTER_ARCS];
    body->counters = SCRATCH_ARRAY(memory, int64_t, body->counter_count);
    const int64_t *words = adding->object->tally.words;
    if (words)
        memcpy(body->counters, words + copy->head.first[COUNTER_ARCS],
               body->counter_count * sizeof *words);

    struct flow flow;
    if (!copy->has_graph || !copy->has_notes ||
        !flow_solve(&copy->graph, body->counters, &flow, &adding->model->passing))
        return body;
    body->block_count = copy->graph.block_count;
    body->blocks = SCRATCH_ARRAY(memory, struct block, body->block_count);
    for (uint32_t i = 0; i < body->block_count; i++)
        body->blocks[i].count = flow.blocks[i];
    set_ways(body, &copy->graph, &flow, memory);
    set_lines(adding, body, &copy->notes);
    place_the_rest(body, adding_place(adding, copy->notes.file, copy->notes.line),
                   copy->notes.end_line, &adding->model->passing);
    return body;
}

static bool have_same_shape(const struct body *a, const struct body *b)
{
    if (a->cfg_checksum != b->cfg_checksum || a->counter_count != b->counter_count ||
        a->block_count != b->block_count)
        return false;
    for (uint32_t i = 0; i < a->block_count; i++)
        if (a->blocks[i].way_count != b->blocks[i].way_count)
            return false;
    return true;
}

static void add(struct body *sum, const struct body *body)
{
    for (uint32_t i = 0; i < sum->counter_count; i++)
        sum->counters[i] = count_add(sum->counters[i], body->counters[i]);
    for (uint32_t i = 0; i < sum->block_count; i++) {
        struct block *into = &sum->blocks[i];
        const struct block *from = &body->blocks[i];
        into->count = count_add(into->count, from->count);
        for (uint32_t way = 0; way < into->way_count; way++)
            into->ways[way].count = count_add(into->ways[way].count, from->ways[way].count);
    }
}

bool body_join(struct function *function, struct body *body)
{
    struct body **link = &function->bodies;
    while (*link && !have_same_shape(*link, body))
        link = &(*link)->next;
    if (*link)
        add(*link, body);
    else
        *link = body;
    return *link == body;
}
