/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/live/guest.h"

#include "runtime/live/cells.h"
#include "runtime/live/free_cells.h"
#include "runtime/live/space.h"

#include <string.h>

static void count_run(struct live_file *live, bool is_counted)
{
    int64_t change = is_counted - live->has_guest_run;
    __atomic_fetch_add(&live->shared->guest_runs, (uint64_t)change, __ATOMIC_RELAXED);
    live->has_guest_run = is_counted;
}

bool guest_begin(struct live_file *live)
{
    if (live_state_after(live->state, LIVE_LACK_FILE) != LIVE_GUEST || !live_can_share(live))
        return false;
    live_advance(live, LIVE_LACK_FILE);
    live->has_guest_run = false;
    count_run(live, true);
    live_map_shards(live, true);
    return true;
}

void guest_begin_in_own_file(struct live_file *live)
{
    bool is_locked = lock_take(&live->shards->lock);
    live_drop_cells_ahead(live);
    live_advance(live, LIVE_LACK_FILE);
    live->has_guest_run = true;
    for (struct shard *shard = shards_newest(live->shards); shard; shard = shard->next)
        if (shard->memory == SHARD_IN_FILE)
            shard->memory = SHARD_OF_GUEST;
    if (is_locked)
        lock_release(&live->shards->lock);
}

void guest_flush(struct live_file *live)
{
    for (struct shard *shard = shards_newest(live->shards); shard; shard = shard->next)
        if (shard->memory == SHARD_OF_GUEST)
            free_cell_note_counts(live, shard);
}

/* Only words that differ are written, so that no page gets a disk block for nothing. */
static void restore(const struct live_file *live, struct shard *shard)
{
    size_t words = (live->cells.pool_offset + shard_pool_used(shard)) / sizeof(uint64_t);
    for (size_t i = 0; i < words; i++) {
        uint64_t earlier = shard->at_flush ? shard->at_flush[i] : 0;
        if (shard->counters[i] != earlier)
            shard->counters[i] = earlier;
    }
}

static bool is_idle_guest(const struct live_file *live, const struct shard *shard)
{
    return shard->memory == SHARD_OF_GUEST && !shard_is_busy(live->shards, shard);
}

void guest_reset(struct live_file *live)
{
    for (struct shard *shard = shards_newest(live->shards); shard; shard = shard->next)
        if (is_idle_guest(live, shard))
            restore(live, shard);
}

void guest_end(struct live_file *live)
{
    for (struct shard *shard = shards_newest(live->shards); shard; shard = shard->next)
        if (is_idle_guest(live, shard) && shard_detach(live->shards, shard))
            free_cell_give(live, shard->cell);
    live_release(live);
}

bool guest_withdraw(struct live_file *live)
{
    if (!live_can_share(live))
        return false;
    for (struct shard *shard = shards_newest(live->shards); shard; shard = shard->next) {
        if (shard->memory == SHARD_OF_GUEST) {
            memset(shard_mark(live->shards, shard), 0, DYN_MARK_SIZE);
            shard->memory = SHARD_WITHDRAWN;
        }
    }
    count_run(live, false);
    return true;
}

bool guest_return(struct live_file *live, enum guest_return what)
{
    struct shards *shards = live->shards;
    for (struct shard *shard = shards_newest(shards); shard->next; shard = shard->next)
        if (what == RETURN_EMPTY && shard_is_deliverable(shard) && shard_is_busy(shards, shard))
            return false;
    for (struct shard *shard = shards_newest(shards); shard; shard = shard->next) {
        if (shard->memory != SHARD_WITHDRAWN)
            continue;
        if (what == RETURN_EMPTY && shard->at_flush)
            memset(shard->at_flush, 0, shard->reserved);
        if (what == RETURN_EMPTY)
            restore(live, shard);
        dyn_shard_mark(live->id, space_offset(live, shard->cell), shard_mark(shards, shard));
        shard->memory = SHARD_OF_GUEST;
    }
    count_run(live, what == RETURN_WITH_RUN);
    return true;
}
