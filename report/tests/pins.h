/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Pins each edit of a source to the code that a test must have run to be affected by it.
 *
 * An edit within one statement is pinned to that statement's lines. Any other edit between the
 * braces of a function is pinned to the function. All else cannot be pinned. */
#ifndef ARCTALLY_REPORT_TESTS_PINS_H
#define ARCTALLY_REPORT_TESTS_PINS_H

#include "report/changes/versions.h"

/* In the old version, as are all lines here. */
struct line_range {
    uint32_t first, last;
};

struct pin {
    uint32_t line;               /* Of the edit, for messages. */
    const char *obstacle;        /* Why it cannot be pinned, or null. */
    struct line_range function;  /* From the name to the end of the outermost function around it. */
    struct line_range statement; /* Zeros if the edit may reach further. */
    bool has_effects; /* The statement calls or assigns, and so may leave something behind. */
};

/* The items are malloc'ed. An edit of comments or layout alone has no pin. */
struct pins {
    struct pin *items;
    size_t count;
};

/* `functions` are those that were compiled from the file, sorted by their last lines. */
struct pins pins_find(const struct versions *versions, const char *path,
                      const struct line_range *functions, size_t function_count);

#endif
