/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Memory that is taken piece by piece and given back all at once.
 *
 * No codec allocates by itself: the caller passes a scratch, and owns what comes out
 * of it. A scratch belongs to one thread. It is as async-signal-safe as its source. */
#ifndef ARCTALLY_BASE_SCRATCH_H
#define ARCTALLY_BASE_SCRATCH_H

#include <stdbool.h>
#include <stddef.h>

struct scratch_source {
    void *(*get)(size_t size); /* Zeroed memory, or null. */
    void (*put)(void *memory, size_t size);
};

/* Start with {.source = ...}; base/pages.h has the usual source. */
struct scratch {
    const struct scratch_source *source;
    struct scratch_chunk *first, *current;
    bool exhausted; /* Sticky: some request has failed. */
};

struct scratch_mark {
    struct scratch_chunk *chunk;
    size_t used;
};

/* Zeroed room for an array, aligned to 16 bytes. Null only when memory has run out. */
void *scratch_take(struct scratch *scratch, size_t count, size_t size);

#define SCRATCH_ARRAY(scratch, type, count) ((type *)scratch_take(scratch, count, sizeof(type)))

/* Rewinding takes back all that was taken since the mark, and keeps the memory for reuse. */
struct scratch_mark scratch_mark(const struct scratch *scratch);
void scratch_rewind(struct scratch *scratch, struct scratch_mark mark);

/* Rewinds to the very start, and forgets that any request has failed. */
void scratch_clear(struct scratch *scratch);

/* For a scratch that has no memory yet: gets `size` bytes now, for when there may be none to get.
 */
void scratch_reserve(struct scratch *scratch, size_t size);

/* Returns everything to the source. The scratch can be used again. */
void scratch_release(struct scratch *scratch);

#endif
