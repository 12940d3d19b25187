/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "base/scratch.h"

#include <stdint.h>
#include <string.h>

enum { ALIGNMENT = 16, SMALLEST_CHUNK = 256 << 10, LARGEST_DOUBLING = 32 << 20 };

struct scratch_chunk {
    struct scratch_chunk *next;
    size_t size;
    size_t used;
    size_t dirty; /* From here on the memory is still the source's zeros, and maybe untouched. */
};

static struct scratch_chunk *new_chunk(struct scratch *scratch, size_t need)
{
    size_t size = scratch->current ? 2 * scratch->current->size : SMALLEST_CHUNK;
    if (size > LARGEST_DOUBLING)
        size = LARGEST_DOUBLING;
    if (size < need + sizeof(struct scratch_chunk))
        size = need + sizeof(struct scratch_chunk);

    struct scratch_chunk *chunk = scratch->source->get(size);
    if (chunk) {
        chunk->size = size;
        chunk->dirty = sizeof *chunk;
    }
    return chunk;
}

/* Moves on to a chunk with room. Spare chunks that are too small go back to the source. */
static struct scratch_chunk *advance(struct scratch *scratch, size_t need)
{
    struct scratch_chunk **link = scratch->current ? &scratch->current->next : &scratch->first;
    while (*link && (*link)->size - sizeof **link < need) {
        struct scratch_chunk *small = *link;
        *link = small->next;
        scratch->source->put(small, small->size);
    }
    if (!*link)
        *link = new_chunk(scratch, need);
    if (*link) {
        scratch->current = *link;
        scratch->current->used = sizeof **link;
    }
    return *link;
}

void *scratch_take(struct scratch *scratch, size_t count, size_t size)
{
    size_t need;
    struct scratch_chunk *chunk = NULL;
    if (!__builtin_mul_overflow(count, size, &need) && need <= SIZE_MAX / 2) {
        need = (need + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
        chunk = scratch->current;
        if (!chunk || chunk->size - chunk->used < need)
            chunk = advance(scratch, need);
    }
    if (!chunk) {
        scratch->exhausted = true;
        return NULL;
    }

    char *memory = (char *)chunk + chunk->used;
    size_t stale = chunk->dirty - chunk->used;
    memset(memory, 0, stale < need ? stale : need);
    chunk->used += need;
    if (chunk->dirty < chunk->used)
        chunk->dirty = chunk->used;
    return memory;
}

struct scratch_mark scratch_mark(const struct scratch *scratch)
{
    return (struct scratch_mark){scratch->current, scratch->current ? scratch->current->used : 0};
}

void scratch_rewind(struct scratch *scratch, struct scratch_mark mark)
{
    scratch->current = mark.chunk;
    if (mark.chunk)
        mark.chunk->used = mark.used;
}

void scratch_clear(struct scratch *scratch)
{
    scratch->current = NULL;
    scratch->exhausted = false;
}

void scratch_reserve(struct scratch *scratch, size_t size)
{
    if (!scratch->first)
        scratch->first = new_chunk(scratch, size);
}

void scratch_release(struct scratch *scratch)
{
    for (struct scratch_chunk *chunk = scratch->first, *next; chunk; chunk = next) {
        next = chunk->next;
        scratch->source->put(chunk, chunk->size);
    }
    *scratch = (struct scratch){.source = scratch->source};
}
