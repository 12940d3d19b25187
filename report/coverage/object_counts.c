/* SPDX-License-Identifier: GPL-3.0-or-later */
/* gcov's rules for a line, which this file follows:
 *
 * - A block "ends on" the highest line of each stretch that it has in one file. The function's last
 *   block ends nowhere.
 * - A line on which some block ends gets its visits (line_visits.h). Any other line gets the sum of
 *   the blocks that pass through it.
 * - That choice is made once for all the object's functions, except that functions which start on
 *   the same line, as instantiations do, each make it alone for the lines of their own bodies.
 *
 * A coroutine's body then adds the lines to which those rules give no count. */
#include "report/coverage/object_counts.h"

#include "base/checksum.h"
#include "cli/memory.h"
#include "profile/index.h"
#include "report/coverage/function_branches.h"

#include <stdlib.h>

/* An owner of lines that stands for the bodies of all coroutines. */
#define COROUTINES (NONE - 1)

/* What the functions that share a line have given it so far. */
struct line_sum {
    struct gathered *into;
    uint32_t line;
    uint32_t owner; /* The only function that may give to it, or NONE. */
    bool has_visits;
    int64_t visits, passes;

    /* The blocks of the current function that end here are a list of struct ending. */
    uint32_t last_ending, ending_count;
};

struct ending {
    uint32_t block, previous;
};

struct object_work {
    const struct object_request *request;
    struct scratch *scratch;

    bool *is_asked; /* For each of the outline's strings, as is the next. */
    struct gathered **by_file;
    struct gathered **sources;
    size_t source_count;
    struct index sources_by_number;

    /* An open hash table of line sums. It has more room than the object has lines. */
    struct line_sum *sums;
    uint32_t *slots; /* 1 more than a sum's position, or 0. */
    size_t sum_count, slot_mask;
};

static struct gathered *gathered_for(struct object_work *work, uint32_t source)
{
    struct index_search at = index_search(&work->sources_by_number, source);
    if (index_next(&at))
        return work->sources[at.item];
    struct gathered *made = SCRATCH_ARRAY(work->scratch, struct gathered, 1);
    const struct writer empty = {.scratch = work->scratch};
    *made = (struct gathered){source, empty, empty, empty, empty};
    index_add(&work->sources_by_number, source, work->source_count);
    return work->sources[work->source_count++] = made;
}

static struct gathered *file_of(struct object_work *work, uint32_t file)
{
    const struct object_request *request = work->request;
    if (!work->is_asked[file]) {
        uint32_t source =
            request->source_of(request->context, request->outline->strings.text[file]);
        work->by_file[file] = source == NONE ? NULL : gathered_for(work, source);
        work->is_asked[file] = true;
    }
    return work->by_file[file];
}

static struct line_sum *sum_of(struct object_work *work, struct gathered *into, uint32_t line,
                               uint32_t owner)
{
    uint64_t key = ((uint64_t)into->source << 44) + ((uint64_t)owner << 22) + line;
    for (size_t at = key * UINT64_C(0x9e3779b97f4a7c15) >> 32;; at++) {
        uint32_t *slot = &work->slots[at & work->slot_mask];
        if (!*slot) {
            work->sums[work->sum_count++] = (struct line_sum){into, line, .owner = owner};
            *slot = (uint32_t)work->sum_count;
        }
        struct line_sum *sum = &work->sums[*slot - 1];
        if (sum->line == line && sum->into == into && sum->owner == owner)
            return sum;
    }
}

/* The lines on which the current function's blocks end. */
struct endings {
    struct ending *items;
    struct line_sum **lines;
    uint32_t count, line_count;
};

static void add_ending(struct endings *endings, struct line_sum *sum, uint32_t block)
{
    if (!sum->ending_count++)
        endings->lines[endings->line_count++] = sum;
    endings->items[endings->count] = (struct ending){block, sum->last_ending};
    sum->last_ending = endings->count++;
}

static struct endings pass_lines(struct object_work *work, const struct counting *counting,
                                 uint32_t owner)
{
    const struct notes *notes = &counting->function->notes;
    struct endings endings = {
        .items = SCRATCH_ARRAY(counting->work, struct ending, notes->line_count),
        .lines = SCRATCH_ARRAY(counting->work, struct line_sum *, notes->line_count),
    };
    const struct notes_line *first = notes->lines, *end = first + notes->line_count;
    struct line_sum *highest = NULL;
    for (const struct notes_line *at = first; at < end; at++) {
        bool starts_block = at == first || at[-1].block != at->block;
        if (starts_block || (at->line && at[-1].file != at->file))
            highest = NULL;
        struct gathered *into = work->by_file[at->file];
        if (into && at->line) {
            bool is_own = into == work->by_file[notes->file] && at->line >= notes->line &&
                          at->line <= notes->end_line;
            struct line_sum *sum =
                sum_of(work, into, at->line, is_own || owner == COROUTINES ? owner : NONE);
            sum->passes = count_add(sum->passes, counting->solved.flow.blocks[at->block]);
            highest = !highest || sum->line > highest->line ? sum : highest;
        }
        bool ends_stretch = at + 1 == end || at[1].block != at->block || at[1].file != at->file;
        if (ends_stretch && highest && at->block != GRAPH_ENTRY &&
            at->block + 1 != counting->solved.graph->block_count)
            add_ending(&endings, highest, at->block);
    }
    return endings;
}

static void count_lines(struct object_work *work, struct counting *counting, uint32_t owner)
{
    struct endings endings = pass_lines(work, counting, owner);
    bool has_decisions = work->request->branches == BRANCHES_SOURCE && gather_decisions(counting);
    find_conditions(counting);

    uint32_t *blocks = SCRATCH_ARRAY(counting->work, uint32_t, endings.count);
    for (uint32_t i = 0; i < endings.line_count; i++) {
        struct line_sum *sum = endings.lines[i];
        uint32_t count = sum->ending_count;
        for (uint32_t at = sum->last_ending; sum->ending_count; at = endings.items[at].previous)
            blocks[--sum->ending_count] = endings.items[at].block;
        sum->visits = count_add(sum->visits, line_visits(&counting->solved, blocks, count));
        sum->has_visits = true;
        if (!has_decisions)
            gather_arcs(counting, sum->into, sum->line, blocks, count);
        gather_conditions(counting, sum->into, sum->line, blocks, count);
    }
}

/* Null if they are all zero. */
static const int64_t *counters_of(const struct object_request *request,
                                  const struct outline_function *function)
{
    const struct table_function *head = &function->head;
    for (uint32_t i = 0; request->words && i < head->words[COUNTER_ARCS]; i++)
        if (request->words[head->first[COUNTER_ARCS] + i])
            return request->words + head->first[COUNTER_ARCS];
    return NULL;
}

static void count_function(struct object_work *work, const struct outline_function *function,
                           uint32_t owner, struct scratch *passing)
{
    struct counting counting = {work->request, function, .work = passing, .by_file = work->by_file};
    if (!solve_graph(&counting.solved, &function->graph, counters_of(work->request, function),
                     passing))
        return;
    const struct notes *notes = &function->notes;
    struct gathered *into = work->by_file[notes->file];
    int64_t calls = counting.solved.flow.blocks[GRAPH_ENTRY];
    struct covered_function item = {notes->line, notes->end_line,
                                    work->request->outline->strings.text[notes->name],
                                    calls < 0 ? 0 : calls};
    if (into && owner != COROUTINES)
        writer_bytes(&into->functions, &item, sizeof item);
    count_lines(work, &counting, owner);
}

/* A function that is counted. */
struct shown {
    uint64_t start; /* Its source and first line, or 0 for a coroutine's body. */
    const struct outline_function *function;
    bool is_wanted;
};

static int start_order(const void *first, const void *second)
{
    const struct shown *a = first, *b = second;
    return ORDER(a->start, b->start);
}

/* Also asks about all its files. */
static bool is_wanted(struct object_work *work, const struct outline_function *function)
{
    if (work->request->only_reached && !counters_of(work->request, function))
        return false;
    bool has_lines = file_of(work, function->notes.file);
    for (uint32_t i = 0; i < function->notes.line_count; i++)
        has_lines |= file_of(work, function->notes.lines[i].file) != NULL;
    return has_lines;
}

static struct shown *list_functions(struct object_work *work, uint32_t *count, size_t *line_count)
{
    const struct outline *outline = work->request->outline;
    struct shown *list = SCRATCH_ARRAY(work->scratch, struct shown, outline->function_count);
    for (uint32_t i = 0; i < outline->function_count; i++) {
        const struct outline_function *function = &outline->functions[i];
        if (!request_counts(work->request, function))
            continue;
        const struct gathered *into = file_of(work, function->notes.file);
        struct shown shown = {(uint64_t)(into ? into->source : NONE) << 32 | function->notes.line,
                              function, is_wanted(work, function)};
        if (function->notes.artificial)
            shown.start = 0;
        if (into || shown.is_wanted)
            list[(*count)++] = shown;
        *line_count += shown.is_wanted ? function->notes.line_count : 0;
    }
    qsort(list, *count, sizeof *list, start_order);
    return list;
}

static uint64_t place_of(const struct line_sum *sum)
{
    return checksum_number(sum->into->source, sum->line);
}

/* The coroutines' sums come first, if there are any. */
static void gather_lines(const struct object_work *work)
{
    bool has_coroutines = work->sum_count && work->sums->owner == COROUTINES;
    struct index listed = {0};
    for (size_t i = work->sum_count; i-- > 0;) {
        const struct line_sum *sum = &work->sums[i];
        if (sum->owner == COROUTINES && index_has(&listed, place_of(sum)))
            continue;
        if (has_coroutines)
            index_add(&listed, place_of(sum), 0);
        int64_t count = sum->has_visits ? sum->visits : sum->passes;
        struct covered_line line = {sum->line, count < 0 ? 0 : count};
        writer_bytes(&sum->into->lines, &line, sizeof line);
    }
    index_free(&listed);
}

static struct object_counts finish(struct object_work *work)
{
    gather_lines(work);
    struct object_counts result = {
        SCRATCH_ARRAY(work->scratch, struct object_source, work->source_count), 0};
    for (size_t i = 0; i < work->source_count; i++) {
        const struct gathered *from = work->sources[i];
        struct file_counts counts = {
            (void *)from->lines.bytes,
            (void *)from->functions.bytes,
            (void *)from->branches.bytes,
            (void *)from->conditions.bytes,
            from->lines.size / sizeof *counts.lines,
            from->functions.size / sizeof *counts.functions,
            from->branches.size / sizeof *counts.branches,
            from->conditions.size / sizeof *counts.conditions,
        };
        counts_sort(&counts);
        if (counts.line_count || counts.function_count)
            result.sources[result.count++] = (struct object_source){from->source, counts};
    }
    return result;
}

struct object_counts object_counts_of(const struct object_request *request, struct scratch *scratch,
                                      struct scratch *passing)
{
    uint32_t string_count = request->outline->strings.count, count = 0;
    struct object_work work = {
        request,
        scratch,
        .is_asked = SCRATCH_ARRAY(scratch, bool, string_count),
        .by_file = SCRATCH_ARRAY(scratch, struct gathered *, string_count),
        .sources = SCRATCH_ARRAY(scratch, struct gathered *, string_count),
    };
    size_t line_count = 0;
    const struct shown *list = list_functions(&work, &count, &line_count);
    while (work.slot_mask < line_count + line_count / 2)
        work.slot_mask = 2 * work.slot_mask + 1;
    work.slots = SCRATCH_ARRAY(scratch, uint32_t, work.slot_mask + 1);
    work.sums = SCRATCH_ARRAY(scratch, struct line_sum, line_count);

    struct scratch_mark mark = scratch_mark(passing);
    for (uint32_t i = 0; i < count; i++) {
        bool shares_start = (i > 0 && list[i - 1].start == list[i].start) ||
                            (i + 1 < count && list[i + 1].start == list[i].start);
        uint32_t owner = list[i].function->notes.artificial ? COROUTINES : shares_start ? i : NONE;
        if (list[i].is_wanted)
            count_function(&work, list[i].function, owner, passing);
        scratch_rewind(passing, mark);
    }
    index_free(&work.sources_by_number);
    return finish(&work);
}
