/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/live/cells.h"

#include "base/pages.h"
#include "base/system.h"
#include "runtime/count/reading.h"
#include "runtime/live/free_cells.h"
#include "runtime/live/space.h"
#include "store/file.h"

enum { SPARE_CELLS = 64, NO_DESCRIPTOR = -1 };

bool live_has_had_guests(const struct live_file *live)
{
    const struct dyn_shared *shared = live->shared;
    return shared && machine_can_read((uintptr_t)shared) &&
           (shared->guest_runs || shared->later_cells + 1 > live->cells_claimed);
}

struct move {
    struct live_file *live;
    struct shard *shard;
    bool is_empty;
    bool has_begun;
};

/* Makes the file hold the cell, and the shard's counts. An empty shard can do without a write, if
 * the cell is a spare one: map_cell then stores the mark. */
static int fill_cell(const struct move *move, int fd, uint64_t cell, bool *has_mark)
{
    const struct shard *shard = move->shard;
    uint64_t offset = space_offset(move->live, cell);
    int error =
        fd < 0 ? 0 : space_write_mark(move->live, fd, cell, move->is_empty ? DYN_MARK_SIZE : 1);
    *has_mark = fd >= 0 && move->is_empty && !error;
    if (!error || (error == EFBIG && move->is_empty))
        error = space_reserve(move->live, fd, offset, shard->reserved);
    if (error || move->is_empty)
        return error;
    size_t size = move->live->cells.pool_offset + shard_pool_used(shard);
    return file_write(fd, (struct span){(const uint8_t *)shard->counters, size}, offset);
}

/* A failed mmap at a fixed address may leave nothing there, so the mapping is made elsewhere. A
 * cell with counts gets its mark last, or a reader might add it to the shard that it is a copy of.
 */
static int map_cell(struct live_file *live, int fd, uint64_t cell, struct shard *shard,
                    bool needs_mark)
{
    size_t size = live->cells.stride;
    long memory =
        fd < 0 ? space_map_again(live, cell) : space_map(fd, space_offset(live, cell), size);
    if (system_error(memory))
        return system_error(memory);
    if (needs_mark && !machine_can_write((uintptr_t)memory + size - DYN_MARK_SIZE)) {
        pages_put((void *)memory, size);
        return ENOSPC;
    }
    int error = pages_move((void *)memory, size, shard->counters);
    if (error)
        return error;
    shard->cell = cell;
    shard->memory = live->state == LIVE_GUEST ? SHARD_OF_GUEST : SHARD_IN_FILE;
    if (needs_mark)
        dyn_shard_mark(live->id, space_offset(live, cell), shard_mark(live->shards, shard));
    return 0;
}

static int move_shard(int fd, void *context)
{
    struct move *move = context;
    struct live_file *live = move->live;
    move->has_begun = true;
    uint64_t cell = live->state == LIVE_GUEST && move->is_empty ? free_cell_take(live) : 0;
    if (cell) {
        int error = map_cell(live, fd, cell, move->shard, false);
        if (!error)
            free_cell_note_counts(live, move->shard);
        return error;
    }
    bool has_mark = false;
    int error = space_claim(live, 1, &cell);
    if (!error)
        error = fill_cell(move, fd, cell, &has_mark);
    return error ? error : map_cell(live, fd, cell, move->shard, !has_mark);
}

static int warned_of(const struct live_file *live, int error)
{
    if (error && error != ENOENT && error != ESTALE && live->warns)
        log_warning(error,
                    "%s: cannot hold live counters: %m; counts are written at each flush instead, "
                    "and a kill loses those since; set ARCTALLY_DIR to a local disk with room",
                    live->path);
    return error;
}

int live_give_cell(struct live_file *live, struct shard *shard, bool is_empty)
{
    struct move move = {live, shard, is_empty, false};
    int error = live_with_file(live, move_shard, &move);
    if (error && !move.has_begun && is_empty && !move_shard(NO_DESCRIPTOR, &move))
        return 0;
    return warned_of(live, error);
}

static int map_shared_words(struct live_file *live)
{
    size_t page = machine_page_size();
    long memory = live->shared ? 0 : space_map(live->fd, live->cells.offset - page, page);
    if (memory && !system_error(memory))
        live->shared = (struct dyn_shared *)(memory + (long)page) - 1;
    return system_error(memory);
}

int live_map_shards(struct live_file *live, bool are_empty)
{
    struct shards *shards = live->shards;
    bool is_locked = lock_take(&shards->lock), has_mapped_any = false;
    int error = warned_of(live, map_shared_words(live));
    for (struct shard *shard = shards_newest(shards); !error && shard->next; shard = shard->next) {
        if (shard_is_deliverable(shard) && (are_empty || !shard_is_busy(shards, shard))) {
            error = live_give_cell(live, shard, are_empty);
            has_mapped_any |= !error;
        }
    }
    if (has_mapped_any || !error)
        live_advance(live, LIVE_MAP);
    if (is_locked)
        lock_release(&shards->lock);
    return has_mapped_any ? 0 : error;
}

int live_map_parked(struct live_file *live, struct shard *shard, size_t pool_used)
{
    enum { BLOCK = 512 };
    size_t reserved = shard_least_reservation(live->shards, pool_used);
    /* A copy of the spool has lost the blocks that held only zeros. */
    bool has_blocks = (uint64_t)live->status.st_blocks * BLOCK >= live->cells.offset + reserved;
    int error = has_blocks ? 0 : file_keep_reserved(live->fd, live->cells.offset, reserved);
    if (!error)
        error = map_shared_words(live);
    if (!error)
        error = map_cell(live, live->fd, 0, shard, false);
    if (error)
        return error;
    live->cells_claimed = 1;
    live->bytes_reserved = shard->reserved = reserved;
    live_advance(live, LIVE_MAP);
    return 0;
}

bool live_has_all_shards(const struct live_file *live, struct scratch *scratch)
{
    for (const struct shard *shard = shards_newest(live->shards); shard->next; shard = shard->next)
        if (shard->memory != SHARD_IN_FILE)
            return false;
    return live->state == LIVE_COUNTING && shards_section_is_blank(scratch);
}

static int add_spare_cells(int fd, void *context)
{
    struct live_file *live = context;
    return space_write_mark(live, fd, live->shared->later_cells + SPARE_CELLS, 1);
}

void live_add_spare_cells(struct live_file *live)
{
    if (live->state == LIVE_COUNTING && live_can_share(live))
        live_with_file(live, add_spare_cells, live);
}

int live_provide_first_cell(struct live_file *live, int fd)
{
    uint64_t none = 0;
    bool is_missing = __atomic_compare_exchange_n(&live->cells_claimed, &none, 1, false,
                                                  __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    return is_missing ? space_write_mark(live, fd, 0, 1) : 0;
}

int live_claim_area(struct live_file *live, int fd, size_t size, struct live_area *area)
{
    uint64_t count = round_up(size, live->cells.stride) / live->cells.stride, first = 0;
    int error = space_claim(live, count, &first);
    if (!error)
        error = space_write_mark(live, fd, first + count - 1, 1);
    if (!error)
        *area = (struct live_area){space_offset(live, first), count * live->cells.stride};
    return error;
}
