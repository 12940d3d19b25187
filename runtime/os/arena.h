/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Private pages for something that each thread needs, in few mappings however many threads there
 * are: a process may have only about 65,000. Async-signal-safe; an arena needs a lock. */
#ifndef ARCTALLY_RUNTIME_OS_ARENA_H
#define ARCTALLY_RUNTIME_OS_ARENA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Start with zeros, and perhaps a floor. */
struct arena {
    uintptr_t floor; /* Every piece lies above this address. */
    uintptr_t next, end;
    size_t pieces;
};

/* Zeroed memory, or null. `size` is a whole number of pages, and the same at each call. Pieces that
 * are taken one after another mostly lie one after another. */
void *arena_take(struct arena *arena, size_t size);

/* Unmaps what has not been taken. */
void arena_trim(struct arena *arena);

/* Puts zeroed private pages in place of these, whatever they were. */
bool pages_replace(void *memory, size_t size);

/* Moves pages to the place of others, in one step. Returns 0, or unmaps them and returns why not.
 */
int pages_move(void *memory, size_t size, void *place);

#endif
