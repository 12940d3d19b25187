/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/live/cells.h"

#include "base/pages.h"
#include "base/system.h"
#include "runtime/count/reading.h"
#include "runtime/live/free_cells.h"
#include "runtime/modules/sections.h"
#include "store/file.h"

#include <sys/mman.h>

/* Disk blocks are reserved for so many bytes of shards. Beyond that, a page gets its block when it
 * is first written, and rescue.h deals with a full disk. */
enum { MOST_BYTES_RESERVED = 32 << 20 };

enum { SPARE_CELLS = 64, NO_DESCRIPTOR = -1 };

static uint64_t offset_of_cell(const struct live_file *live, uint64_t cell)
{
    return live->cells.offset + cell * live->cells.stride;
}

bool live_has_had_guests(const struct live_file *live)
{
    const struct dyn_shared *shared = live->shared;
    return shared && machine_can_read((uintptr_t)shared) &&
           (shared->guest_runs || shared->later_cells + 1 > live->cells_claimed);
}

/* With no shared words, no other process can know the file. */
static int claim_cells(struct live_file *live, uint64_t count, uint64_t *first)
{
    *first = __atomic_fetch_add(&live->cells_claimed, count, __ATOMIC_RELAXED);
    if (!live->shared || (!*first && live->state != LIVE_GUEST))
        return 0;
    if (!live_can_share(live))
        return EIO;
    *first = 1 + __atomic_fetch_add(&live->shared->later_cells, count, __ATOMIC_RELAXED);
    return 0;
}

/* Writes the last `size` bytes of a cell's mark. A part of it makes the file long enough, can never
 * shorten it, and does no harm to a process that is marking that cell at this moment. */
static int write_mark(const struct live_file *live, int fd, uint64_t cell, size_t size)
{
    uint8_t mark[DYN_MARK_SIZE];
    dyn_shard_mark(live->id, offset_of_cell(live, cell), mark);
    struct span end = {mark + sizeof mark - size, size};
    return file_write(fd, end, offset_of_cell(live, cell + 1) - size);
}

/* Returns an address, or a negated errno value. */
static long map_range(int fd, uint64_t offset, size_t size)
{
    long memory = SYSTEM(mmap, NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, offset);
    if (!system_error(memory)) /* Or the first count would bring in every page. */
        SYSTEM(madvise, memory, size, MADV_RANDOM);
    return memory;
}

/* The same with no descriptor. From an old size of 0, mremap maps the same file once more, from the
 * shared words' page on. */
static long map_again(const struct live_file *live, uint64_t cell)
{
    size_t page = machine_page_size(), before = page + cell * live->cells.stride;
    uintptr_t first_page = (uintptr_t)(live->shared + 1) - page;
    long memory = SYSTEM(mremap, first_page, 0, before + live->cells.stride, MREMAP_MAYMOVE);
    if (system_error(memory))
        return memory;
    pages_put((void *)memory, before);
    return memory + (long)before;
}

static int reserve(struct live_file *live, int fd, uint64_t offset, size_t size)
{
    bool can_rescue = live->shards->registry->catches_bus_errors;
    if (can_rescue && (fd < 0 || live->bytes_reserved + size > MOST_BYTES_RESERVED))
        return 0;
    int error = fd < 0 ? EBADF : file_reserve(fd, offset, size);
    live->bytes_reserved += error ? 0 : size;
    bool has_no_room = error == ENOSPC || error == EDQUOT || error == EFBIG || error == EIO;
    return has_no_room || !can_rescue ? error : 0;
}

struct move {
    struct live_file *live;
    struct shard *shard;
    bool is_empty;
    bool has_begun;
};

/* Makes the file hold the cell, and the shard's counts. */
static int fill_cell(const struct move *move, int fd, uint64_t cell)
{
    const struct shard *shard = move->shard;
    uint64_t offset = offset_of_cell(move->live, cell);
    int error = fd < 0 ? 0 : write_mark(move->live, fd, cell, move->is_empty ? DYN_MARK_SIZE : 1);
    if (!error)
        error = reserve(move->live, fd, offset, shard->reserved);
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
    long memory = fd < 0 ? map_again(live, cell) : map_range(fd, offset_of_cell(live, cell), size);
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
        dyn_shard_mark(live->id, offset_of_cell(live, cell), shard_mark(live->shards, shard));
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
    int error = claim_cells(live, 1, &cell);
    if (!error)
        error = fill_cell(move, fd, cell);
    return error ? error : map_cell(live, fd, cell, move->shard, fd < 0 || !move->is_empty);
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

static int give_cell(struct live_file *live, struct shard *shard, bool is_empty)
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
    long memory = live->shared ? 0 : map_range(live->fd, live->cells.offset - page, page);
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
            error = give_cell(live, shard, are_empty);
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
    return write_mark(live, fd, live->shared->later_cells + SPARE_CELLS, 1);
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
    return is_missing ? write_mark(live, fd, 0, 1) : 0;
}

int live_claim_area(struct live_file *live, int fd, size_t size, struct live_area *area)
{
    uint64_t count = round_up(size, live->cells.stride) / live->cells.stride, first = 0;
    int error = claim_cells(live, count, &first);
    if (!error)
        error = write_mark(live, fd, first + count - 1, 1);
    if (!error)
        *area = (struct live_area){offset_of_cell(live, first), count * live->cells.stride};
    return error;
}

/* What the shards call. */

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
    int error = claim_cells(live, count, &first);
    if (!error)
        error = write_mark(live, fd, first + count - 1, 1);
    if (!error)
        error = reserve(live, fd, offset_of_cell(live, first), batch->size);
    long memory = error ? -error : map_range(fd, offset_of_cell(live, first), batch->size);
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
        dyn_shard_mark(live->id, offset_of_cell(live, shard->cell), mark);
    else if (!shard_detach(live->shards, shard))
        shard->memory = SHARD_IN_OLD_FILE;
    return true;
}

static void map_new_shard(struct shard_backing *backing, struct shard *shard)
{
    struct live_file *live = (struct live_file *)backing;
    if (!take_cell_ahead(live, shard) && live_state_takes_shards(live->state))
        give_cell(live, shard, true);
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
    uint64_t end = offset_of_cell(growth->live, growth->shard->cell) + growth->shard->reserved;
    return growth->error = reserve(growth->live, fd, end, growth->size);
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
    struct hole_search search = {offset_of_cell(live, shard->cell),
                                 SCRATCH_ARRAY(scratch, bool, pages), pages};
    return search.holes && !live_with_file(live, find_holes, &search) ? search.holes : NULL;
}

void live_start(struct live_file *live, struct shards *shards, bool warns)
{
    live->backing = (struct shard_backing){map_new_shard, reserve_pool, find_blanks};
    live->shards = shards;
    live->warns = warns;
}
