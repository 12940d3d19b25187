/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* The part of a live file that is cells: how they are claimed, marked, given blocks and mapped.
 *
 * Cells are numbered from 0. The first is the holder's. The others are claimed through a number in
 * the file itself, so that forked children can have some too. Neighbouring shards mostly get
 * neighbouring cells, which the kernel joins into one mapping.
 *
 * Functions that return an int give 0 or an errno value. Async-signal-safe. */
#ifndef ARCTALLY_RUNTIME_LIVE_SPACE_H
#define ARCTALLY_RUNTIME_LIVE_SPACE_H

#include "runtime/live/file.h"

static inline uint64_t space_offset(const struct live_file *live, uint64_t cell)
{
    return live->cells.offset + cell * live->cells.stride;
}

int space_claim(struct live_file *live, uint64_t count, uint64_t *first);

/* Writes the last `size` bytes of a cell's mark. A part of it makes the file long enough, can never
 * shorten it, and does no harm to a process that is marking that cell at this moment. */
int space_write_mark(const struct live_file *live, int fd, uint64_t cell, size_t size);

/* Gets disk blocks, unless rescue.h can make up for their lack. `fd` may be negative. */
int space_reserve(struct live_file *live, int fd, uint64_t offset, size_t size);

/* These return an address, or a negated errno value. The second needs no descriptor. */
long space_map(int fd, uint64_t offset, size_t size);
long space_map_again(const struct live_file *live, uint64_t cell);

#endif
