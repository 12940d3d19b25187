/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/live/free_cells.h"

#include "base/pages.h"

#include <string.h>

enum { PLACES = sizeof((struct dyn_shared *)0)->free_cells / sizeof(uint64_t) };

uint64_t free_cell_take(struct live_file *live)
{
    uint64_t cell = 0;
    for (size_t i = live_can_share(live) ? 0 : PLACES; i < PLACES && !cell; i++)
        cell = __atomic_exchange_n(&live->shared->free_cells[i], 0, __ATOMIC_ACQUIRE);
    return cell;
}

void free_cell_give(struct live_file *live, uint64_t cell)
{
    for (size_t i = live_can_share(live) ? 0 : PLACES; i < PLACES; i++) {
        uint64_t none = 0;
        if (__atomic_compare_exchange_n(&live->shared->free_cells[i], &none, cell, false,
                                        __ATOMIC_RELEASE, __ATOMIC_RELAXED))
            return;
    }
}

void free_cell_note_counts(struct live_file *live, struct shard *shard)
{
    size_t pool_used = shard_pool_used(shard);
    shard->reserved = shard_least_reservation(live->shards, pool_used);
    if (!shard->at_flush)
        shard->at_flush = pages_get(live->cells.stride);
    if (shard->at_flush)
        memcpy(shard->at_flush, shard->counters, live->cells.pool_offset + pool_used);
}
