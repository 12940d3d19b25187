/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What stretches.h tells its caller. */
#ifndef ARCTALLY_PROFILE_STRETCH_VISITOR_H
#define ARCTALLY_PROFILE_STRETCH_VISITOR_H

#include "counts/flow.h"

enum { STRETCH_MEMO_WORDS = 4 };

/* What one function's arcs counted in a stretch. */
struct function_stretch {
    size_t object;   /* Among the manifest's. */
    uint32_t number; /* Among the table's functions. */
    uint32_t first_word, words;
    const int64_t *counters;
    const struct graph *graph; /* Null if it has none. Then so is the flow. */
    const struct flow *flow;
    uint64_t *memo; /* STRETCH_MEMO_WORDS for the visitor, which last from stretch to stretch. */
};

struct stretch_visitor {
    void *context;
    /* Begins a stretch, and returns whether its value profiles are wanted. The first stretch has a
     * null label, and brings only counters of bits. Its other counts are left to the caller, who
     * finds them with those of earlier runs: in the file's total, less all the other stretches. */
    bool (*begin)(void *context, const char *label);
    void (*arcs)(void *context, const struct function_stretch *function);
    /* Optional, for the other kinds. A count is to be added, or for bits combined by `or`. */
    void (*word)(void *context, size_t object, uint32_t word, int64_t count);
    void (*value)(void *context, size_t object, struct tally_value value);
};

#endif
