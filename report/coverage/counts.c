/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/coverage/counts.h"

#include "cli/memory.h"
#include "format/tally.h"
#include "report/model/order.h"

#include <stdlib.h>
#include <string.h>

const char *const MEASURE_NAMES[MEASURES] = {"lines", "functions", "branches", "conditions"};

static int line_order(const void *first, const void *second)
{
    const struct covered_line *a = first, *b = second;
    return ORDER(a->line, b->line);
}

static void add_line(void *sum, const void *more)
{
    struct covered_line *line = sum;
    line->count = count_add(line->count, ((const struct covered_line *)more)->count);
}

static int function_order(const void *first, const void *second)
{
    const struct covered_function *a = first, *b = second;
    return a->line != b->line ? ORDER(a->line, b->line) : strcmp(a->symbol, b->symbol);
}

static void add_function(void *sum, const void *more)
{
    struct covered_function *a = sum;
    const struct covered_function *b = more;
    a->calls = count_add(a->calls, b->calls);
    a->end_line = b->end_line > a->end_line ? b->end_line : a->end_line;
}

static int branch_order(const void *first, const void *second)
{
    const struct covered_branch *a = first, *b = second;
    if (a->line != b->line || a->is_guess != b->is_guess)
        return a->line != b->line ? ORDER(a->line, b->line) : ORDER(a->is_guess, b->is_guess);
    return a->decision != b->decision ? ORDER(a->decision, b->decision)
                                      : ORDER(a->outcome, b->outcome);
}

static void add_branch(void *sum, const void *more)
{
    struct covered_branch *a = sum;
    const struct covered_branch *b = more;
    a->count = count_add(a->count, b->count);
    a->is_exception &= b->is_exception;
}

static int condition_order(const void *first, const void *second)
{
    const struct covered_condition *a = first, *b = second;
    if (a->line != b->line)
        return ORDER(a->line, b->line);
    return a->decision != b->decision ? ORDER(a->decision, b->decision) : ORDER(a->terms, b->terms);
}

static void add_condition(void *sum, const void *more)
{
    struct covered_condition *a = sum;
    const struct covered_condition *b = more;
    a->seen_true |= b->seen_true;
    a->seen_false |= b->seen_false;
}

static const struct kind {
    size_t size;
    int (*order)(const void *, const void *);
    void (*add)(void *sum, const void *more);
} KINDS[MEASURES] = {
    {sizeof(struct covered_line), line_order, add_line},
    {sizeof(struct covered_function), function_order, add_function},
    {sizeof(struct covered_branch), branch_order, add_branch},
    {sizeof(struct covered_condition), condition_order, add_condition},
};

/* One of a file's four arrays, whatever its type. */
struct array {
    char *items;
    size_t count;
};

static struct array array_of(const struct file_counts *counts, enum measure measure)
{
    switch (measure) {
    case MEASURE_LINES:
        return (struct array){(char *)counts->lines, counts->line_count};
    case MEASURE_FUNCTIONS:
        return (struct array){(char *)counts->functions, counts->function_count};
    case MEASURE_BRANCHES:
        return (struct array){(char *)counts->branches, counts->branch_count};
    default:
        return (struct array){(char *)counts->conditions, counts->condition_count};
    }
}

static void set_array(struct file_counts *counts, enum measure measure, void *items, size_t count)
{
    if (measure == MEASURE_LINES)
        counts->lines = items, counts->line_count = count;
    else if (measure == MEASURE_FUNCTIONS)
        counts->functions = items, counts->function_count = count;
    else if (measure == MEASURE_BRANCHES)
        counts->branches = items, counts->branch_count = count;
    else
        counts->conditions = items, counts->condition_count = count;
}

static uint32_t line_at(struct array array, enum measure measure, size_t position)
{
    return *(const uint32_t *)(const void *)(array.items + position * KINDS[measure].size);
}

void counts_sort(struct file_counts *counts)
{
    for (enum measure measure = 0; measure < MEASURES; measure++) {
        const struct kind *kind = &KINDS[measure];
        struct array array = array_of(counts, measure);
        if (array.count < 2)
            continue;
        qsort(array.items, array.count, kind->size, kind->order);
        char *last = array.items, *end = array.items + array.count * kind->size;
        for (const char *item = last + kind->size; item < end; item += kind->size) {
            if (kind->order(last, item) == 0)
                kind->add(last, item);
            else if ((last += kind->size) != item)
                memcpy(last, item, kind->size);
        }
        set_array(counts, measure, array.items, (size_t)(last - array.items) / kind->size + 1);
    }
}

/* Adds to the items that `sum` has, and lists the positions of those that it lacks. */
static size_t add_known(const struct kind *kind, struct array sum, struct array more,
                        size_t *lacking)
{
    size_t count = 0;
    for (size_t i = 0, at = 0; i < more.count; i++) {
        const char *item = more.items + i * kind->size;
        int order = 1;
        while (at < sum.count && (order = kind->order(sum.items + at * kind->size, item)) < 0)
            at++;
        if (order == 0)
            kind->add(sum.items + at++ * kind->size, item);
        else
            lacking[count++] = i;
    }
    return count;
}

static void add_array(struct file_counts *counts, enum measure measure, struct array more,
                      struct scratch *symbols)
{
    const struct kind *kind = &KINDS[measure];
    struct array sum = array_of(counts, measure);
    size_t *lacking = xreallocarray(NULL, more.count, sizeof *lacking);
    size_t left = add_known(kind, sum, more, lacking);
    if (left) {
        sum.items = xreallocarray(sum.items, sum.count + left, kind->size);
        set_array(counts, measure, sum.items, sum.count + left);
    }
    /* Merges from the end, so that no item is overwritten before it has moved. */
    while (left) {
        const char *item = more.items + lacking[left - 1] * kind->size;
        void *into = sum.items + (sum.count + left - 1) * kind->size;
        if (sum.count && kind->order(sum.items + (sum.count - 1) * kind->size, item) > 0) {
            memcpy(into, sum.items + --sum.count * kind->size, kind->size);
            continue;
        }
        memcpy(into, item, kind->size);
        left--;
        if (measure == MEASURE_FUNCTIONS && symbols) {
            struct covered_function *function = into;
            function->symbol = scratch_text(symbols, function->symbol);
        }
    }
    free(lacking);
}

void counts_add(struct file_counts *sum, const struct file_counts *more, struct scratch *symbols)
{
    for (enum measure measure = 0; measure < MEASURES; measure++)
        if (array_of(more, measure).count)
            add_array(sum, measure, array_of(more, measure), symbols);
}

void counts_filter(struct file_counts *counts,
                   bool (*keeps)(void *context, enum measure measure, uint32_t line,
                                 const void *item),
                   void *context)
{
    for (enum measure measure = 0; measure < MEASURES; measure++) {
        struct array array = array_of(counts, measure);
        size_t size = KINDS[measure].size, kept = 0;
        for (size_t i = 0; i < array.count; i++)
            if (keeps(context, measure, line_at(array, measure, i), array.items + i * size))
                memmove(array.items + kept++ * size, array.items + i * size, size);
        set_array(counts, measure, array.items, kept);
    }
}

bool counts_next_line(const struct file_counts *counts, struct file_counts *at)
{
    size_t next = at->lines ? (size_t)(at->lines - counts->lines) + 1 : 0;
    if (next == counts->line_count)
        return false;
    uint32_t line = counts->lines[next].line;
    for (enum measure measure = 0; measure < MEASURES; measure++) {
        struct array all = array_of(counts, measure), last = array_of(at, measure);
        if (!all.count)
            continue;
        size_t size = KINDS[measure].size;
        size_t first = last.items ? (size_t)(last.items - all.items) / size + last.count : 0;
        while (first < all.count && line_at(all, measure, first) < line)
            first++;
        size_t end = first;
        while (end < all.count && line_at(all, measure, end) == line)
            end++;
        set_array(at, measure, all.items + first * size, end - first);
    }
    return true;
}

struct scores counts_score(const struct file_counts *counts)
{
    struct scores scores = {
        {{0, counts->line_count}, {0, counts->function_count}, {0, counts->branch_count}}};
    for (size_t i = 0; i < counts->line_count; i++)
        scores.of[MEASURE_LINES].covered += counts->lines[i].count > 0;
    for (size_t i = 0; i < counts->function_count; i++)
        scores.of[MEASURE_FUNCTIONS].covered += counts->functions[i].calls > 0;
    for (size_t i = 0; i < counts->branch_count; i++)
        scores.of[MEASURE_BRANCHES].covered += counts->branches[i].count > 0;
    for (size_t i = 0; i < counts->condition_count; i++) {
        const struct covered_condition *condition = &counts->conditions[i];
        struct score *score = &scores.of[MEASURE_CONDITIONS];
        score->total += 2 * (size_t)condition->terms;
        score->covered += (size_t)__builtin_popcountll(condition->seen_true) +
                          (size_t)__builtin_popcountll(condition->seen_false);
    }
    return scores;
}

void scores_add(struct scores *sum, const struct scores *more)
{
    for (enum measure measure = 0; measure < MEASURES; measure++) {
        sum->of[measure].covered += more->of[measure].covered;
        sum->of[measure].total += more->of[measure].total;
    }
}

void counts_free(struct file_counts *counts)
{
    for (enum measure measure = 0; measure < MEASURES; measure++)
        free(array_of(counts, measure).items);
    *counts = (struct file_counts){0};
}
