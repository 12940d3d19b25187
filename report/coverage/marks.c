/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/coverage/marks.h"

#include "cli/memory.h"
#include "cli/names.h"
#include "report/model/listing.h"

#include <stdlib.h>
#include <string.h>

#define INFIX "_EXCL_"

enum subject_of_mark { LINES, BRANCHES, EXCEPTION_BRANCHES, SUBJECTS };

static const char *const SUBJECT_WORDS[SUBJECTS] = {"", "BR_", "EXCEPTION_BR_"};

struct marking {
    const struct file_counts *counts;
    const char *name;
    struct words *notes;
    size_t line_count;
    uint8_t *excluded;         /* For each line, a bit for each subject. */
    uint32_t opened[SUBJECTS]; /* The line where the current section started, or 0. */
    uint32_t nested[SUBJECTS]; /* How many sections are open inside it. Only gcovr's can nest. */
};

static void complain(const struct marking *marking, uint32_t line, const char *text)
{
    *APPEND(marking->notes->items, marking->notes->count) =
        xasprintf("%s:%u: %s", marking->name, line, text);
}

/* The innermost function that holds the line. */
static void exclude_function(struct marking *marking, uint32_t line)
{
    const struct covered_function *found = NULL;
    for (size_t i = 0; i < marking->counts->function_count; i++) {
        const struct covered_function *function = &marking->counts->functions[i];
        if (function->line <= line && line <= function->end_line)
            found = function;
    }
    if (!found) {
        complain(marking, line, "this mark is in no function that was compiled");
        return;
    }
    for (size_t at = found->line; at <= found->end_line && at <= marking->line_count; at++)
        marking->excluded[at] |= 1 << LINES;
}

static void read_mark(struct marking *marking, uint32_t line, const char *rest, bool may_nest)
{
    if (name_after(rest, "FUNCTION"))
        exclude_function(marking, line);
    for (enum subject_of_mark subject = 0; subject < SUBJECTS; subject++) {
        const char *verb = name_after(rest, SUBJECT_WORDS[subject]);
        bool starts = name_after(verb, "START"), stops = name_after(verb, "STOP");
        if (stops && !marking->opened[subject])
            complain(marking, line, "this mark ends a section that no mark has started");
        /* The line that ends a section is not part of it. */
        if (starts || name_after(verb, "LINE"))
            marking->excluded[line] |= (uint8_t)(1 << subject);
        if (starts && marking->opened[subject])
            marking->nested[subject] += may_nest;
        else if (stops && marking->nested[subject])
            marking->nested[subject]--;
        else if (starts || stops)
            marking->opened[subject] = starts ? line : 0;
    }
}

static bool has_prefix(const char *start, const char *infix, const char *prefix)
{
    return (size_t)(infix - start) >= strlen(prefix) && name_after(infix - strlen(prefix), prefix);
}

static void read_line(struct marking *marking, uint32_t line, const char *text)
{
    for (const char *at = text; (at = strstr(at, INFIX)); at++) {
        bool is_lcov = has_prefix(text, at, "LCOV");
        if (is_lcov || has_prefix(text, at, "GCOVR") || has_prefix(text, at, "GCOV"))
            read_mark(marking, line, at + strlen(INFIX), !is_lcov);
    }
    for (enum subject_of_mark subject = 0; subject < SUBJECTS; subject++)
        if (marking->opened[subject])
            marking->excluded[line] |= (uint8_t)(1 << subject);
}

static bool is_unmarked(void *context, enum measure measure, uint32_t line, const void *item)
{
    const struct marking *marking = context;
    unsigned excluded = line <= marking->line_count ? marking->excluded[line] : 0;
    unsigned subjects = 1 << LINES;
    if (measure == MEASURE_BRANCHES || measure == MEASURE_CONDITIONS)
        subjects |= 1 << BRANCHES;
    if (measure == MEASURE_BRANCHES && ((const struct covered_branch *)item)->is_exception)
        subjects |= 1 << EXCEPTION_BRANCHES;
    return !(excluded & subjects);
}

void marks_apply(struct file_counts *counts, struct span text, const char *name,
                 struct words *notes)
{
    if (!text.size || !memmem(text.bytes, text.size, INFIX, strlen(INFIX)))
        return;
    struct scratch scratch = heap_scratch();
    struct listing listing = listing_split(text, &scratch);
    struct marking marking = {counts, name, notes, listing.line_count,
                              .excluded = SCRATCH_ARRAY(&scratch, uint8_t, listing.line_count + 1)};
    for (uint32_t line = 1; line <= listing.line_count; line++)
        read_line(&marking, line, listing.lines[line - 1]);
    for (enum subject_of_mark subject = 0; subject < SUBJECTS; subject++)
        if (marking.opened[subject])
            complain(&marking, marking.opened[subject],
                     "no mark ends this section, so the rest of the file is left out");
    counts_filter(counts, is_unmarked, &marking);
    scratch_release(&scratch);
}
