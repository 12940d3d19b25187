/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/live/space.h"

#include "base/pages.h"
#include "base/system.h"
#include "store/file.h"

#include <sys/mman.h>

/* Disk blocks are reserved for so many bytes of shards. Beyond that, a page gets its block when it
 * is first written, and rescue.h deals with a full disk. */
enum { MOST_BYTES_RESERVED = 32 << 20 };

/* With no shared words, no other process can know the file. */
int space_claim(struct live_file *live, uint64_t count, uint64_t *first)
{
    *first = __atomic_fetch_add(&live->cells_claimed, count, __ATOMIC_RELAXED);
    if (!live->shared || (!*first && live->state != LIVE_GUEST))
        return 0;
    if (!live_can_share(live))
        return EIO;
    *first = 1 + __atomic_fetch_add(&live->shared->later_cells, count, __ATOMIC_RELAXED);
    return 0;
}

int space_write_mark(const struct live_file *live, int fd, uint64_t cell, size_t size)
{
    uint8_t mark[DYN_MARK_SIZE];
    dyn_shard_mark(live->id, space_offset(live, cell), mark);
    struct span end = {mark + sizeof mark - size, size};
    return file_write(fd, end, space_offset(live, cell + 1) - size);
}

long space_map(int fd, uint64_t offset, size_t size)
{
    long memory = SYSTEM(mmap, NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, offset);
    if (!system_error(memory)) /* Or the first count would bring in every page. */
        SYSTEM(madvise, memory, size, MADV_RANDOM);
    return memory;
}

/* From an old size of 0, mremap maps the same file once more, from the
 * shared words' page on. */
long space_map_again(const struct live_file *live, uint64_t cell)
{
    size_t page = machine_page_size(), before = page + cell * live->cells.stride;
    uintptr_t first_page = (uintptr_t)(live->shared + 1) - page;
    long memory = SYSTEM(mremap, first_page, 0, before + live->cells.stride, MREMAP_MAYMOVE);
    if (system_error(memory))
        return memory;
    pages_put((void *)memory, before);
    return memory + (long)before;
}

int space_reserve(struct live_file *live, int fd, uint64_t offset, size_t size)
{
    bool can_rescue = live->shards->registry->catches_bus_errors;
    if (can_rescue && (fd < 0 || live->bytes_reserved + size > MOST_BYTES_RESERVED))
        return 0;
    int error = fd < 0 ? EBADF : file_reserve(fd, offset, size);
    live->bytes_reserved += error ? 0 : size;
    bool has_no_room = error == ENOSPC || error == EDQUOT || error == EFBIG || error == EIO;
    return has_no_room || !can_rescue ? error : 0;
}
