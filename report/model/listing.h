/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Source files with their counts, line by line. */
#ifndef ARCTALLY_REPORT_LISTING_H
#define ARCTALLY_REPORT_LISTING_H

#include "report/model/model.h"

struct line_count {
    struct place place;
    /* That of the line's hottest block, in any function or instantiation. */
    int64_t count;
    /* Of the hottest branch that ends on it: how often it was passed, and took its likeliest way.
     */
    int64_t branch_count, likeliest_count;
};

/* Every line that has code, sorted by source and line. Malloc'ed. */
struct line_count *listing_counts(const struct model *model, size_t *count);

enum listing_state { LISTING_READ, LISTING_MISSING, LISTING_CHANGED, LISTING_TOO_LARGE };

#define LISTING_TOO_LARGE_NOTE \
    "%s is left out, to keep the page small. --sources=all shows it even so."

struct listing_request {
    const struct source *source;
    uint32_t last_line; /* That has code. */
    size_t most_bytes;
    bool is_trusted; /* To be as it was compiled. */
};

struct listing {
    enum listing_state state;
    char *note;         /* Malloc'ed, unless it was read: why not. */
    const char **lines; /* In the scratch, without their ends. */
    size_t line_count, size;
};

struct listing listing_read(const struct listing_request *request, struct scratch *scratch);

/* Splits a text as GCC does: past a byte-order mark, with LF, CRLF or CR at the end of a line. */
struct listing listing_split(struct span file, struct scratch *scratch);

#endif
