/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Stands in for base/scratch.c, with an allocation for each piece, so that ASan sees their ends.
 */
#include "base/scratch.h"

#include "cli/memory.h"

#include <stdlib.h>

struct scratch_chunk {
    struct scratch_chunk *before;
    void *piece;
};

void *scratch_take(struct scratch *scratch, size_t count, size_t size)
{
    struct scratch_chunk *chunk = xcalloc(1, sizeof *chunk);
    *chunk = (struct scratch_chunk){scratch->current, xcalloc(count * size, 1)};
    scratch->current = chunk;
    return chunk->piece;
}

struct scratch_mark scratch_mark(const struct scratch *scratch)
{
    return (struct scratch_mark){.chunk = scratch->current};
}

void scratch_rewind(struct scratch *scratch, struct scratch_mark mark)
{
    while (scratch->current != mark.chunk) {
        struct scratch_chunk *chunk = scratch->current;
        scratch->current = chunk->before;
        free(chunk->piece);
        free(chunk);
    }
}

void scratch_release(struct scratch *scratch)
{
    scratch_rewind(scratch, (struct scratch_mark){0});
}
