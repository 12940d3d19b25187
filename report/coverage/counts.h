/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The coverage of one source file: its lines, functions, branches and conditions.
 *
 * Each array is sorted by line, and holds an item once. Counts from any objects and builds of the
 * same source can be added, since items are known by their place in the source alone. */
#ifndef ARCTALLY_REPORT_COVERAGE_COUNTS_H
#define ARCTALLY_REPORT_COVERAGE_COUNTS_H

#include "base/scratch.h"

#include <stdint.h>

/* Every kind of item starts with its line. */
struct covered_line {
    uint32_t line;
    int64_t count; /* As gcov gives it. */
};

struct covered_function {
    uint32_t line, end_line;
    const char *symbol;
    int64_t calls;
};

/* One outcome of a decision. */
struct covered_branch {
    uint32_t line;
    uint32_t outcome;  /* Tells it from the decision's other outcomes. */
    uint64_t decision; /* Tells the decision from the line's others. */
    int64_t count;
    bool is_exception;
    bool is_guess; /* Its object does not say whether someone wrote it. */
};

static inline bool is_same_decision(const struct covered_branch *a, const struct covered_branch *b)
{
    return a->line == b->line && a->decision == b->decision;
}

/* A Boolean expression under -fcondition-coverage. Each term has two outcomes. */
struct covered_condition {
    uint32_t line, terms;
    uint64_t decision;
    uint64_t seen_true, seen_false; /* A bit for each term that decided the whole that way. */
};

/* Start with zeros. */
struct file_counts {
    struct covered_line *lines;
    struct covered_function *functions;
    struct covered_branch *branches;
    struct covered_condition *conditions;
    size_t line_count, function_count, branch_count, condition_count;
};

enum measure { MEASURE_LINES, MEASURE_FUNCTIONS, MEASURE_BRANCHES, MEASURE_CONDITIONS, MEASURES };

/* "lines", "functions" and so on. */
extern const char *const MEASURE_NAMES[MEASURES];

struct score {
    size_t covered, total;
};

/* Start with zeros. */
struct scores {
    struct score of[MEASURES];
};

/* Sorts items that were gathered in any order, and adds up those that are the same. */
void counts_sort(struct file_counts *counts);

/* The arrays of `sum` are malloc'ed. The symbols that it gains are copied into `symbols`, unless
 * that is null. */
void counts_add(struct file_counts *sum, const struct file_counts *more, struct scratch *symbols);

/* Keeps the items for which `keeps` returns true. An item is of the type that its measure names. */
void counts_filter(struct file_counts *counts,
                   bool (*keeps)(void *context, enum measure measure, uint32_t line,
                                 const void *item),
                   void *context);

/* Steps through the lines with code. `at` starts with zeros, and gets all the items of one line.
 *
 *     for (struct file_counts at = {0}; counts_next_line(counts, &at);)
 *         use(at.lines->line, at.branches, at.branch_count);
 */
bool counts_next_line(const struct file_counts *counts, struct file_counts *at);

struct scores counts_score(const struct file_counts *counts);
void scores_add(struct scores *sum, const struct scores *more);

void counts_free(struct file_counts *counts);

#endif
