/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/live/file.h"

#include "base/pages.h"
#include "base/system.h"
#include "runtime/os/limits.h"
#include "store/file.h"

#include <fcntl.h>
#include <string.h>

/* Descriptors are kept from here on, so that the program's own get their usual numbers. A program
 * with hundreds of modules does not keep them all. */
enum { FIRST_KEPT_DESCRIPTOR = 512, MOST_KEPT_DESCRIPTORS = 128 };

void live_advance(struct live_file *live, enum live_event event)
{
    enum live_state seen = __atomic_load_n(&live->state, __ATOMIC_RELAXED);
    while (!__atomic_compare_exchange_n(&live->state, &seen, live_state_after(seen, event), false,
                                        __ATOMIC_SEQ_CST, __ATOMIC_RELAXED))
        continue;
}

struct dyn_cells live_cells(struct shards *shards, uint64_t head_size, size_t record_size)
{
    struct shard_geometry geometry = shards_geometry(shards);
    uint64_t records_end = head_size + 2 * record_size + sizeof(struct dyn_shared);
    return (struct dyn_cells){round_up(records_end, machine_page_size()), geometry.size,
                              geometry.pool_offset};
}

int live_hold(struct live_file *live, int fd, const char *path, uint64_t id, uint64_t head_size,
              size_t record_size)
{
    size_t path_size = strlen(path) + 1;
    int error = path_size > sizeof live->path ? ENAMETOOLONG : file_status(fd, &live->status);
    if (error) {
        file_close(fd);
        return error;
    }
    memcpy(live->path, path, path_size);
    live->id = id;
    live->fd = fd;
    live->cells = live_cells(live->shards, head_size, record_size);
    live->cells_claimed = live->bytes_reserved = 0;
    uint64_t half = (live->cells.offset - sizeof(struct dyn_shared) - head_size) / 2;
    live->areas[0] = (struct live_area){head_size, half};
    live->areas[1] = (struct live_area){head_size + half, half};
    live->next_area = 0;
    live->labels = (struct live_area){0};
    live->labels_saved = 0;
    live_advance(live, LIVE_HOLD);
    return 0;
}

static bool is_of_file(const struct live_file *live, int fd)
{
    struct stat status;
    return fd >= 0 && !file_status(fd, &status) && file_is_same(&status, &live->status);
}

/* Returns as file_open does. */
static int open_again(const struct live_file *live)
{
    int fd = file_open(live->path, O_RDWR | O_NOFOLLOW);
    if (fd < 0 || is_of_file(live, fd))
        return fd;
    file_close(fd);
    return -ESTALE;
}

void live_stow(struct live_file *live)
{
    bool is_open = is_of_file(live, live->fd);
    if (is_open && live->fd >= FIRST_KEPT_DESCRIPTOR)
        return;
    int fd = is_open ? live->fd : open_again(live);
    live->fd = fd < 0 ? fd : (int)SYSTEM(fcntl, fd, F_DUPFD_CLOEXEC, FIRST_KEPT_DESCRIPTOR);
    if (live->fd >= FIRST_KEPT_DESCRIPTOR + MOST_KEPT_DESCRIPTORS) {
        file_close(live->fd);
        live->fd = -1;
    }
    if (fd >= 0)
        file_close(fd);
}

struct task {
    const struct live_file *live;
    int (*work)(int fd, void *context);
    void *context;
};

static int run_task(void *context)
{
    const struct task *task = context;
    if (is_of_file(task->live, task->live->fd))
        return task->work(task->live->fd, task->context);
    int fd = open_again(task->live);
    if (fd < 0)
        return -fd;
    int error = task->work(fd, task->context);
    file_close(fd);
    return error;
}

int live_with_file(struct live_file *live, int (*work)(int fd, void *context), void *context)
{
    return run_despite_limits(run_task, &(struct task){live, work, context});
}

bool live_can_share(const struct live_file *live)
{
    return live->shared && machine_can_write((uintptr_t)&live->shared->probe);
}

bool live_has_name(const struct live_file *live)
{
    struct stat status;
    return !file_name_status(live->path, &status) && file_is_same(&status, &live->status);
}

static int check_links(int fd, void *unused)
{
    (void)unused;
    struct stat status = {0};
    return file_status(fd, &status) || status.st_nlink ? 0 : ENOENT;
}

bool live_is_in_reach(struct live_file *live)
{
    int error = live_with_file(live, check_links, NULL);
    return error != EACCES && error != EPERM;
}

bool live_is_removed(struct live_file *live)
{
    int error = live_with_file(live, check_links, NULL);
    return error == ENOENT || error == ESTALE;
}

/* The pointer goes first, since another thread may fork at any moment. */
void live_close(struct live_file *live)
{
    bool was_open = live->state != LIVE_ABSENT;
    live_advance(live, LIVE_RELEASE);
    struct dyn_shared *shared = __atomic_exchange_n(&live->shared, NULL, __ATOMIC_SEQ_CST);
    if (shared)
        pages_put((uint8_t *)(shared + 1) - machine_page_size(), machine_page_size());
    if (was_open && is_of_file(live, live->fd))
        file_close(live->fd);
    live->fd = -1;
}

void live_drop_cells_ahead(struct live_file *live)
{
    size_t size = __atomic_exchange_n(&live->ahead.size, 0, __ATOMIC_SEQ_CST);
    if (size && !pages_replace(live->ahead.memory, size))
        live->shards->arena.next = live->shards->arena.end;
}

void live_release(struct live_file *live)
{
    bool is_locked = lock_take(&live->shards->lock);
    live_drop_cells_ahead(live);
    live_close(live);
    for (struct shard *shard = shards_newest(live->shards); shard; shard = shard->next)
        if (shard->memory == SHARD_IN_FILE)
            shard->memory = SHARD_IN_OLD_FILE;
    if (is_locked)
        lock_release(&live->shards->lock);
}
