/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/tests/items.h"

#include "base/checksum.h"
#include "cli/memory.h"
#include "report/coverage/function_branches.h"

#include <stdlib.h>
#include <string.h>

/* A block or an arc, and an item that it covers. */
struct link {
    uint32_t part, item;
};

struct finder {
    struct reach *reach;
    enum branch_kind branches;
    struct index by_key;
    struct numbers covered; /* The items of all paths so far. */
    struct scratch passing;

    /* Of the present object: for each string that names a file with items, where branches go. */
    const struct reached_object *object;
    struct gathered **by_file;

    /* Of the present function. */
    struct writer blocks, arcs;
};

static uint32_t item_for(struct finder *finder, struct item item, uint64_t detail)
{
    uint64_t place = (uint64_t)item.source << 34 | (uint64_t)item.line << 2 | item.measure;
    uint64_t key = detail ? checksum_number(checksum_number(0, place), detail) : place;
    struct index_search at = index_search(&finder->by_key, key);
    if (index_next(&at))
        return (uint32_t)at.item;
    struct reach *reach = finder->reach;
    index_add(&finder->by_key, key, reach->item_count);
    *APPEND(reach->items, reach->item_count) = item;
    return (uint32_t)reach->item_count - 1;
}

static void add_link(struct writer *links, uint32_t part, uint32_t item)
{
    writer_bytes(links, &(struct link){part, item}, sizeof(struct link));
}

static int item_order(const void *a, const void *b)
{
    return ORDER(*(const uint32_t *)a, *(const uint32_t *)b);
}

/* By gcov's rule, which coverage/object_counts.c gives: a line on which some blocks end is covered
 * by those alone. `ends_on` gets a line for each block. */
static void link_lines(struct finder *finder, const struct outline_function *function,
                       const struct notes_line **ends_on)
{
    const struct notes *notes = &function->notes;
    const struct notes_line *lines = notes->lines;
    uint32_t *items = SCRATCH_ARRAY(&finder->passing, uint32_t, notes->line_count);
    uint32_t *ended = SCRATCH_ARRAY(&finder->passing, uint32_t, notes->line_count), count = 0;
    for (uint32_t i = 0, highest = NONE; i < notes->line_count; i++) {
        const struct gathered *into = lines[i].line ? finder->by_file[lines[i].file] : NULL;
        items[i] =
            into ? item_for(finder, (struct item){into->source, lines[i].line, MEASURE_LINES}, 0)
                 : NONE;
        highest = into && (highest == NONE || lines[i].line > lines[highest].line) ? i : highest;
        if (i + 1 < notes->line_count && lines[i + 1].block == lines[i].block &&
            lines[i + 1].file == lines[i].file)
            continue;
        uint32_t block = lines[i].block;
        if (highest != NONE && block != GRAPH_ENTRY && block + 1 != function->graph.block_count) {
            add_link(&finder->blocks, block, ended[count++] = items[highest]);
            ends_on[block] = &lines[highest];
        }
        highest = NONE;
    }
    qsort(ended, count, sizeof *ended, item_order);
    for (uint32_t i = 0; i < notes->line_count; i++)
        if (items[i] != NONE && !bsearch(&items[i], ended, count, sizeof *ended, item_order))
            add_link(&finder->blocks, lines[i].block, items[i]);
}

/* Each arc is given its own number for a count, so a branch's count tells which arc it is. */
static void link_branches(struct finder *finder, const struct outline_function *function,
                          const struct notes_line **ends_on)
{
    const struct graph *graph = &function->graph;
    const struct object_request request = {&finder->object->outline, .branches = finder->branches};
    struct counting counting = {&request, function, .work = &finder->passing,
                                .by_file = finder->by_file};
    solve_graph(&counting.solved, graph, NULL, &finder->passing);
    for (uint32_t arc = 0; arc < graph->arc_count; arc++)
        counting.solved.flow.arcs[arc] = arc;
    bool has_decisions = finder->branches == BRANCHES_SOURCE && gather_decisions(&counting);
    for (uint32_t block = 0; !has_decisions && block < graph->block_count; block++)
        if (ends_on[block])
            gather_arcs(&counting, finder->by_file[ends_on[block]->file], ends_on[block]->line,
                        &block, 1);

    for (uint32_t i = 0; i < function->notes.line_count; i++) {
        struct gathered *from = finder->by_file[function->notes.lines[i].file];
        if (!from)
            continue;
        const struct covered_branch *branch = (const void *)from->branches.bytes;
        for (; from->branches.size; from->branches.size -= sizeof *branch, branch++) {
            uint64_t outcome = has_decisions ? branch->outcome : (uint64_t)branch->count;
            struct item item = {from->source, branch->line, MEASURE_BRANCHES};
            add_link(&finder->arcs, (uint32_t)branch->count,
                     item_for(finder, item, checksum_number(branch->decision, outcome) | 1));
        }
    }
}

static void link_function(struct finder *finder, const struct outline_function *function)
{
    const struct notes *notes = &function->notes;
    const struct gathered *into = finder->by_file[notes->file];
    if (into && !notes->artificial) {
        uint64_t symbol = index_hash_text(finder->object->outline.strings.text[notes->name]);
        add_link(&finder->blocks, GRAPH_ENTRY,
                 item_for(finder, (struct item){into->source, notes->line, MEASURE_FUNCTIONS},
                          symbol | 1));
    }
    const struct notes_line **ends_on =
        SCRATCH_ARRAY(&finder->passing, const struct notes_line *, function->graph.block_count);
    link_lines(finder, function, ends_on);
    link_branches(finder, function, ends_on);
}

static void add_paths(struct finder *finder, const struct reached_function *function)
{
    struct reach *reach = finder->reach;
    const struct outline_function *outline = function->outline;
    finder->blocks.size = finder->arcs.size = 0;
    const struct object_request request = {&finder->object->outline, .branches = finder->branches};
    if (request_counts(&request, outline))
        link_function(finder, outline);
    const struct link *blocks = (const void *)finder->blocks.bytes;
    const struct link *arcs = (const void *)finder->arcs.bytes;
    bool *entered = SCRATCH_ARRAY(&finder->passing, bool, outline->graph.block_count);
    for (uint32_t i = function->first_path; i < function->first_path + function->path_count; i++) {
        const struct map_path *path = &reach->map->paths[i];
        if (finder->blocks.size)
            path_find_blocks(path, &outline->graph, entered);
        for (size_t n = 0; blocks && n < finder->blocks.size / sizeof *blocks; n++)
            if (entered[blocks[n].part])
                *APPEND(finder->covered.items, finder->covered.count) = blocks[n].item;
        for (size_t n = 0; arcs && n < finder->arcs.size / sizeof *arcs; n++)
            if (path_has_arc(path, arcs[n].part))
                *APPEND(finder->covered.items, finder->covered.count) = arcs[n].item;
        reach->items_of_path.starts[i + 1] = finder->covered.count;
    }
}

void find_items(struct reach *reach, enum branch_kind branches,
                bool (*is_counted)(void *context, uint32_t object, uint32_t source), void *context)
{
    struct scratch scratch = heap_scratch();
    struct finder finder = {reach, branches, .passing = heap_scratch()};
    reach->items_of_path.starts = xcalloc(reach->map->path_count + 1, sizeof(size_t));
    for (uint32_t number = 0; number < reach->map->object_count; number++) {
        const struct reached_object *object = finder.object = &reach->objects[number];
        scratch_rewind(&scratch, (struct scratch_mark){0});
        finder.blocks = finder.arcs = (struct writer){.scratch = &scratch};
        finder.by_file = SCRATCH_ARRAY(&scratch, struct gathered *, object->outline.strings.count);
        for (uint32_t i = 0; i < object->outline.strings.count; i++) {
            if (object->source_of[i] == NONE || !is_counted(context, number, object->source_of[i]))
                continue;
            finder.by_file[i] = SCRATCH_ARRAY(&scratch, struct gathered, 1);
            *finder.by_file[i] = (struct gathered){object->source_of[i], .branches = finder.arcs};
        }
        for (uint32_t i = 0; i < object->outline.function_count; i++) {
            add_paths(&finder, &reach->functions[object->first_function + i]);
            scratch_rewind(&finder.passing, (struct scratch_mark){0});
        }
    }
    reach->items_of_path.items = finder.covered.items;
    index_free(&finder.by_key);
    scratch_release(&finder.passing);
    scratch_release(&scratch);
}
