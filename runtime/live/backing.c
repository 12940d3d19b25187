/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/live/backing.h"

#include "base/system.h"
#include "counts/derive.h"
#include "runtime/live/cells.h"
#include "runtime/live/space.h"
#include "runtime/modules/sections.h"
#include "runtime/os/limits.h"
#include "store/file.h"

struct batch {
    struct live_file *live;
    uint8_t *memory;
    size_t size;
};

static int map_batch(int fd, void *context)
{
    const struct batch *batch = context;
    struct live_file *live = batch->live;
    uint64_t count = batch->size / live->cells.stride, first;
    /* A claim is never given back, so one that must fail would use up the spare cells. */
    if (space_offset(live, live->cells_claimed + count) > file_size_limit())
        return EFBIG;
    int error = space_claim(live, count, &first);
    if (!error)
        error = space_write_mark(live, fd, first + count - 1, 1);
    if (!error)
        error = space_reserve(live, fd, space_offset(live, first), batch->size);
    long memory = error ? -error : space_map(fd, space_offset(live, first), batch->size);
    error = system_error(memory) ? system_error(memory)
                                 : pages_move((void *)memory, batch->size, batch->memory);
    if (error)
        return error;
    live->ahead.cell = first;
    live->ahead.memory = batch->memory;
    __atomic_store_n(&live->ahead.size, batch->size, __ATOMIC_RELEASE);
    return 0;
}

/* Small shards come by the hundred, in programs of many threads and libraries. So all the memory
 * that the arena has ready is mapped in one go, and then a shard needs only its mark. */
static bool take_cell_ahead(struct live_file *live, struct shard *shard)
{
    enum { LARGEST_SMALL_SHARD = 64 * 1024 };
    size_t size = live->cells.stride;
    struct batch batch = {live, (uint8_t *)shard->counters,
                          live->shards->arena.end - (uintptr_t)shard->counters};
    if (!live->ahead.size && live->state == LIVE_COUNTING && size <= LARGEST_SMALL_SHARD &&
        batch.size > size)
        live_with_file(live, map_batch, &batch);
    if (!live->ahead.size)
        return false;

    __atomic_store_n(&live->ahead.size, live->ahead.size - size, __ATOMIC_RELEASE);
    __atomic_store_n(&live->ahead.memory, batch.memory + size, __ATOMIC_RELEASE);
    shard->cell = live->ahead.cell++;
    shard->memory = SHARD_IN_FILE;
    shard->reserved = size;
    uint8_t *mark = shard_mark(live->shards, shard);
    if (live->state == LIVE_COUNTING && machine_can_write((uintptr_t)mark))
        dyn_shard_mark(live->id, space_offset(live, shard->cell), mark);
    else if (!shard_detach(live->shards, shard))
        shard->memory = SHARD_IN_OLD_FILE;
    return true;
}

static void map_new_shard(struct shard_backing *backing, struct shard *shard)
{
    struct live_file *live = (struct live_file *)backing;
    if (!take_cell_ahead(live, shard) && live_state_takes_shards(live->state))
        live_give_cell(live, shard, true);
}

struct growth {
    struct live_file *live;
    const struct shard *shard;
    size_t size;
    int error;
};

static int grow(int fd, void *context)
{
    struct growth *growth = context;
    uint64_t end = space_offset(growth->live, growth->shard->cell) + growth->shard->reserved;
    return growth->error = space_reserve(growth->live, fd, end, growth->size);
}

/* Pages for which the disk has no room hold nothing yet, so private ones will do. */
static bool reserve_pool(struct shard_backing *backing, struct shard *shard, size_t size)
{
    struct live_file *live = (struct live_file *)backing;
    struct growth growth = {live, shard, size - shard->reserved, 0};
    if (shard->memory == SHARD_IN_FILE && size > shard->reserved)
        live_with_file(live, grow, &growth);
    if (!growth.error)
        return true;
    live_advance(live, LIVE_TEAR);
    return pages_replace((uint8_t *)shard->counters + shard->reserved, growth.size);
}

struct hole_search {
    uint64_t offset;
    bool *holes;
    size_t count;
};

static int find_holes(int fd, void *context)
{
    const struct hole_search *search = context;
    size_t page = DERIVE_PAGE_WORDS * sizeof(uint64_t);
    return file_find_holes(fd, search->offset, page, search->holes, search->count) ? 0 : ENOTSUP;
}

/* To read a page that was never written, the kernel would have to make it. */
static const bool *find_blanks(struct shard_backing *backing, const struct shard *shard,
                               struct scratch *scratch)
{
    enum { WORTH_ASKING = 8 };
    struct live_file *live = (struct live_file *)backing;
    size_t pages = round_up(module_counter_words(), DERIVE_PAGE_WORDS) / DERIVE_PAGE_WORDS;
    if (pages < WORTH_ASKING || live->state != LIVE_COUNTING)
        return NULL;
    struct hole_search search = {space_offset(live, shard->cell),
                                 SCRATCH_ARRAY(scratch, bool, pages), pages};
    return search.holes && !live_with_file(live, find_holes, &search) ? search.holes : NULL;
}

void live_start(struct live_file *live, struct shards *shards, bool warns)
{
    live->backing = (struct shard_backing){map_new_shard, reserve_pool, find_blanks};
    live->shards = shards;
    live->warns = warns;
}
