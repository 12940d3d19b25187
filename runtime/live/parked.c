/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/live/parked.h"

#include "base/system.h"
#include "runtime/count/reading.h"
#include "runtime/count/values.h"
#include "runtime/live/cells.h"
#include "store/file.h"

#include <fcntl.h>
#include <string.h>

struct listing_of_words {
    const struct live_file *live;
    const uint64_t *counters; /* The cell's mapping. */
    uint64_t pool_used;
    struct writer list;
};

/* Earlier runs have counted on these pages, so this one most likely will. One call makes them all
 * writable for a third of what their faults would cost, and says if one is missing. */
static bool map_in(const uint64_t *memory, size_t pages)
{
    enum { POPULATE_WRITE = 23 }; /* Since Linux 5.14. */
    return SYSTEM(madvise, memory, pages * DYN_PAGE_SIZE, POPULATE_WRITE) == 0;
}

static int list_words(int fd, void *context)
{
    enum { USUAL_LIST_SIZE = 64 * 1024 };
    struct listing_of_words *listing = context;
    const struct dyn_cells *cells = &listing->live->cells;
    size_t count = dyn_sealed_pages(cells, listing->pool_used);
    bool *holes = SCRATCH_ARRAY(listing->list.scratch, bool, count);
    if (!holes || !writer_reserve(&listing->list, USUAL_LIST_SIZE))
        return ENOMEM;
    bool knows_holes = file_find_holes(fd, cells->offset, DYN_PAGE_SIZE, holes, count);
    for (size_t i = 0, mapped_end = 0; i < count; i++) {
        const uint64_t *mapped = listing->counters + i * DYN_PAGE_WORDS;
        if (holes[i])
            continue;
        if (knows_holes && i >= mapped_end) {
            for (mapped_end = i; mapped_end < count && !holes[mapped_end];)
                mapped_end++;
            knows_holes = map_in(mapped, mapped_end - i);
        }
        uint64_t copy[DYN_PAGE_WORDS];
        int error =
            knows_holes ? 0 : file_read_at(fd, copy, sizeof copy, cells->offset + i * sizeof copy);
        if (error)
            return error;
        dyn_list_page(&listing->list, i, knows_holes ? mapped : copy);
    }
    return listing->list.failed ? ENOMEM : 0;
}

/* No seal covers the shared words, and nobody has had a use for them. */
static bool has_blank_shared_words(const struct dyn *dyn)
{
    const struct dyn_shared *shared = (const void *)(dyn->file.bytes + dyn->cells.offset);
    struct dyn_shared blank = {.probe = shared[-1].probe};
    return memcmp(shared - 1, &blank, sizeof blank) == 0;
}

size_t parked_record_size(const struct identity *identity)
{
    return LIVE_USUAL_RECORD_SIZE + strlen(identity->label);
}

static int read_records(int fd, struct shards *shards, struct dyn *dyn, struct scratch *scratch)
{
    struct stat status = {0};
    int error = file_status(fd, &status);
    uint64_t size = (uint64_t)status.st_size, stride = shards_geometry(shards).size;
    struct span records = {0};
    if (size > stride)
        error = file_read(fd, size - stride, scratch, &records);
    if (error)
        return error;

    struct cursor cursor = cursor_over(records);
    if (!dyn_open_records(&cursor, size, dyn, scratch))
        return scratch->exhausted ? ENOMEM : EBADMSG;
    struct dyn_cells expected =
        live_cells(shards, dyn->finished_end, parked_record_size(&dyn->identity));
    bool fits = dyn->parking.seal && memcmp(&dyn->cells, &expected, sizeof expected) == 0 &&
                expected.pool_offset + dyn->parking.pool_used <= stride - DYN_MARK_SIZE;
    return fits && has_blank_shared_words(dyn) ? 0 : EBADMSG;
}

int parked_read(int fd, struct shards *shards, struct dyn *dyn, struct scratch *scratch)
{
    /* Pages that are read ahead would pass for data from then on. */
    SYSTEM(fadvise64, fd, 0, 0, POSIX_FADV_RANDOM);
    uint8_t mark[DYN_MARK_SIZE], right_mark[DYN_MARK_SIZE];
    int error = read_records(fd, shards, dyn, scratch);
    if (!error)
        error = file_read_at(fd, mark, sizeof mark, dyn->file_size - sizeof mark);
    if (error)
        return error;
    dyn_shard_mark(dyn->id, dyn->cells.offset, right_mark);
    return memcmp(mark, right_mark, sizeof mark) == 0 ? 0 : EBADMSG;
}

int parked_check_seal(struct live_file *live, const struct dyn_parking *parking,
                      struct span *inheritance, struct scratch *scratch)
{
    struct listing_of_words listing = {
        live, parked_candidate(live->shards)->counters, parking->pool_used, {.scratch = scratch}};
    SYSTEM(fadvise64, live->fd, 0, 0, POSIX_FADV_RANDOM);
    int error = list_words(live->fd, &listing);
    *inheritance = writer_span(&listing.list);
    return error ? error : dyn_seal(&listing.list) == parking->seal ? 0 : EBADMSG;
}

const struct tally *parked_tallies(struct shards *shards, struct span inheritance,
                                   struct scratch *scratch)
{
    uint64_t *copy = scratch_take(scratch, shards_geometry(shards).size, 1);
    if (!copy)
        return NULL;
    const struct dyn_word *words = (const void *)inheritance.bytes;
    for (size_t i = 0; i < inheritance.size / sizeof *words; i++)
        copy[words[i].index] = words[i].value;
    return shard_read_copy(shards, copy, scratch);
}

struct shard *parked_candidate(struct shards *shards)
{
    struct shard *newest = shards_newest(shards);
    return newest->next == &shards->section ? newest : NULL;
}

/* Only the one cell can have been claimed, and no child can be counting in it. */
static bool is_parkable(const struct live_file *live, const struct shard *shard)
{
    return live->state == LIVE_COUNTING && shard && shard->memory == SHARD_IN_FILE &&
           !shard_is_busy(live->shards, shard) && live->cells_claimed == 1 &&
           !live_has_had_guests(live);
}

bool live_leave_shard(struct live_file *live, struct dyn_parking *parking, struct scratch *scratch)
{
    struct shards *shards = live->shards;
    if (!lock_take(&shards->lock))
        return false;
    struct shard *shard = parked_candidate(shards);
    struct stat status;
    bool has_left = is_parkable(live, shard) && !file_name_status(live->path, &status) &&
                    file_is_same(&status, &live->status) &&
                    (uint64_t)status.st_size == live->cells.offset + live->cells.stride &&
                    values_forget_all_addresses(shards);
    if (has_left) {
        parking->pool_used = shard_pool_used(shard);
        struct listing_of_words listing = {
            live, shard->counters, parking->pool_used, {.scratch = scratch}};
        has_left = !live_with_file(live, list_words, &listing) && shard_detach(shards, shard);
        parking->seal = dyn_seal(&listing.list);
    }
    if (has_left) {
        values_drop_call_sites(shards);
        live_advance(live, LIVE_PARK);
    }
    lock_release(&shards->lock);
    return has_left;
}
