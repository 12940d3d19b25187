/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/output/live.h"

#include "runtime/count/module.h"
#include "runtime/output/parked.h"
#include "runtime/output/shelter.h"
#include "runtime/process/log.h"
#include "store/file.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A descriptor is kept, since a daemon may give up the right to open the file before it starts its
 * threads. It is high, so that the program's own descriptors get their usual numbers. */
enum { KEPT_DESCRIPTOR = 512, USUAL_RECORD_SIZE = 1024, ROOM_TO_PARK = 96 };

/* Room for a live record. Two take turns, so that the one in force is never written to. */
struct area {
    uint64_t offset, size;
};

static struct {
    const char *path;
    uint64_t id;
    struct stat status;
    int kept_fd; /* Or 0. The program may have closed it, and used the number again. */
    struct dyn_cells cells;
    uint64_t end; /* Of the cells given out. Atomic, like the next two. */
    bool is_open;
    unsigned users; /* Threads inside the backing's functions. */
    struct area areas[2];
    unsigned next_area;
} live;

static bool is_ours(int fd)
{
    struct stat status;
    return !file_status(fd, &status) && file_is_same(&status, &live.status);
}

struct task {
    int (*work)(int fd, void *argument);
    void *argument;
};

static int run_task(void *context)
{
    const struct task *task = context;
    if (live.kept_fd && is_ours(live.kept_fd))
        return task->work(live.kept_fd, task->argument);
    int fd = file_open(live.path, O_RDWR | O_NOFOLLOW);
    if (fd < 0)
        return -fd;
    int error = is_ours(fd) ? task->work(fd, task->argument) : ESTALE;
    close(fd);
    return error;
}

static int with_file(int (*work)(int fd, void *argument), void *argument)
{
    return shelter_run(run_task, &(struct task){work, argument});
}

static int write_state(int fd, uint64_t state)
{
    uint8_t bytes[DYN_HEADER_SIZE];
    struct writer header = {.bytes = bytes, .capacity = sizeof bytes};
    dyn_write_header(&header, live.id, state);
    return file_write(fd, writer_span(&header), 0);
}

static uint64_t round_up(uint64_t size, uint64_t unit)
{
    return (size + unit - 1) / unit * unit;
}

struct dyn_cells live_cells(uint64_t size)
{
    uint64_t page = getauxval(AT_PAGESZ);
    struct shard_geometry geometry = shard_geometry();
    return (struct dyn_cells){round_up(size + 2 * (uint64_t)USUAL_RECORD_SIZE, page),
                              geometry.size + page, geometry.pool_offset};
}

static int begin(const char *path, uint64_t id, uint64_t size, int (*work)(int fd, void *argument),
                 void *argument)
{
    int fd = file_open(path, O_RDWR | O_NOFOLLOW);
    if (fd < 0)
        return -fd;
    live.path = path;
    live.id = id;
    live.cells = live_cells(size);
    live.end = live.cells.offset;
    uint64_t half = (live.end - size) / 2;
    live.areas[0] = (struct area){size, half};
    live.areas[1] = (struct area){size + half, half};
    live.next_area = 0;

    int error = file_status(fd, &live.status);
    if (!error)
        error = work(fd, argument);
    int kept = error ? -1 : fcntl(fd, F_DUPFD_CLOEXEC, KEPT_DESCRIPTOR);
    live.kept_fd = kept < 0 ? 0 : kept;
    close(fd);
    __atomic_store_n(&live.is_open, !error, __ATOMIC_SEQ_CST);
    return error;
}

static int mark_claimed(int fd, void *unused)
{
    (void)unused;
    return write_state(fd, DYN_CLAIMED);
}

int live_begin(const char *path, uint64_t id, uint64_t size)
{
    return begin(path, id, size, mark_claimed, NULL);
}

/* The last bytes are written first, so that the file always ends with a whole cell. */
static int add_cells(int fd, uint64_t size, bool is_shard, uint64_t *offset)
{
    *offset = __atomic_fetch_add(&live.end, size, __ATOMIC_RELAXED);
    uint8_t mark[DYN_MARK_SIZE] = {0};
    if (is_shard)
        dyn_shard_mark(live.id, *offset, mark);
    return file_write(fd, (struct span){mark, sizeof mark}, *offset + size - sizeof mark);
}

struct move {
    struct shard *shard;
    bool is_empty;
};

/* At `address`, if that is not null. */
static void *map_cell(int fd, uint64_t offset, void *address)
{
    size_t size = shard_geometry().size;
    void *memory = mmap(address, size, PROT_READ | PROT_WRITE,
                        MAP_SHARED | (address ? MAP_FIXED : 0), fd, (off_t)offset);
    if (memory != MAP_FAILED)
        madvise(memory, size, MADV_RANDOM); /* Or the first count would bring in every page. */
    return memory;
}

/* A failed mmap at a fixed address may leave nothing there, so the mapping is made elsewhere. */
static int map_over(int fd, uint64_t offset, void *address)
{
    size_t size = shard_geometry().size;
    void *memory = map_cell(fd, offset, NULL);
    if (memory == MAP_FAILED)
        return errno;
    /* UCX, which MPI libraries load, patches libc's mremap with one that drops the address. */
    if (syscall(SYS_mremap, memory, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, address) != -1)
        return 0;
    int error = errno;
    munmap(memory, size);
    return error;
}

static int move_shard(int fd, void *argument)
{
    const struct move *move = argument;
    struct shard *shard = move->shard;
    struct span contents = {(const uint8_t *)shard->counters, move->is_empty ? 0 : shard->reserved};
    uint64_t offset;
    int error = add_cells(fd, live.cells.stride, true, &offset);
    if (error)
        return error;
    error = file_reserve(fd, offset, shard->reserved);
    if (!error)
        error = file_write(fd, contents, offset);
    if (!error)
        error = map_over(fd, offset, shard->counters);
    if (!error) {
        shard->backing_offset = offset;
    } else if (contents.size) { /* A reader must not add the copy to the shard itself. */
        static const uint8_t no_mark[DYN_MARK_SIZE];
        file_write(fd, (struct span){no_mark, sizeof no_mark},
                   offset + live.cells.stride - sizeof no_mark);
    }
    return error;
}

static void warn_of_private_shard(int error)
{
    log_warning(error,
                "%s: cannot hold live counters: %m; counts are written at each flush instead, and "
                "a kill loses those since; set ARCTALLY_DIR to a local disk with room",
                live.path);
}

int live_move_shards(bool are_empty)
{
    int error = 0;
    bool any = false;
    for (struct shard *shard = shards_first(); shard; shard = shard->next) {
        if (shard->counters == module_counters())
            continue;
        if (!error)
            error = with_file(move_shard, &(struct move){shard, are_empty});
        shard->mapped = !error;
        any |= !error;
    }
    if (error)
        warn_of_private_shard(error);
    return any ? 0 : error;
}

struct growth {
    struct shard *shard;
    size_t size;
};

static int reserve_more(int fd, void *argument)
{
    const struct growth *growth = argument;
    size_t reserved = growth->shard->reserved;
    return growth->size <= reserved ? 0
                                    : file_reserve(fd, growth->shard->backing_offset + reserved,
                                                   growth->size - reserved);
}

/* From the middle of the program's code, which must notice nothing. */
static int serve_thread(int (*work)(int fd, void *argument), void *argument)
{
    int saved_errno = errno, cancel_state;
    uint64_t all = UINT64_MAX, mask;
    syscall(SYS_rt_sigprocmask, SIG_BLOCK, &all, &mask, sizeof mask);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    __atomic_fetch_add(&live.users, 1, __ATOMIC_SEQ_CST);

    bool is_open = __atomic_load_n(&live.is_open, __ATOMIC_SEQ_CST);
    int error = is_open ? with_file(work, argument) : ESTALE;
    if (error && error != ESTALE)
        warn_of_private_shard(error);

    __atomic_fetch_sub(&live.users, 1, __ATOMIC_SEQ_CST);
    pthread_setcancelstate(cancel_state, &cancel_state);
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, &mask, NULL, sizeof mask);
    errno = saved_errno;
    return error;
}

static bool map_shard(struct shard *shard)
{
    return !serve_thread(move_shard, &(struct move){shard, true});
}

static bool reserve_shard(struct shard *shard, size_t size)
{
    return !serve_thread(reserve_more, &(struct growth){shard, size});
}

/* To read a page that was never written, the kernel would have to make it. */
static const bool *find_blanks(const struct shard *shard, struct scratch *scratch)
{
    enum { PAGE = DERIVE_PAGE_WORDS * sizeof(uint64_t), WORTH_ASKING = 8 };
    size_t pages = (module_counter_words() + DERIVE_PAGE_WORDS - 1) / DERIVE_PAGE_WORDS;
    bool *blanks = SCRATCH_ARRAY(scratch, bool, pages);
    bool is_known = blanks && pages >= WORTH_ASKING && live.is_open && live.kept_fd &&
                    is_ours(live.kept_fd) &&
                    file_find_holes(live.kept_fd, shard->backing_offset, PAGE, blanks, pages);
    return is_known ? blanks : NULL;
}

const struct shard_backing live_backing = {map_shard, reserve_shard, find_blanks};

struct commitment {
    const struct dyn_record *record;
    struct scratch *scratch;
    struct dyn_parking *parking; /* To be sealed, or null. */
    const struct dyn *parked;    /* To be resumed, or null. */
};

static int write_record(int fd, void *argument)
{
    const struct commitment *commitment = argument;
    struct dyn_parking *parking = commitment->parking;
    int error = parking ? parked_seal(fd, &live.cells, parking, commitment->scratch) : 0;
    struct writer writer = {.scratch = commitment->scratch};
    dyn_write_record(&writer, commitment->record, &live.cells, parking);
    if (error || writer.failed)
        return error ? error : ENOMEM;

    struct area *area = &live.areas[live.next_area];
    if (area->size < writer.size + (parking ? 0 : ROOM_TO_PARK)) {
        uint64_t size = round_up(2 * writer.size, live.cells.stride), offset;
        error = add_cells(fd, size, false, &offset);
        if (error)
            return error;
        *area = (struct area){offset, size};
    }
    error = file_write(fd, writer_span(&writer), area->offset);
    if (!error)
        error = write_state(fd, area->offset);
    if (!error)
        live.next_area ^= 1;
    return error;
}

int live_commit(const struct dyn_record *record, struct scratch *scratch)
{
    return with_file(write_record, &(struct commitment){record, scratch, NULL, NULL});
}

/* Nothing is counted between the mapping and the record that unseals it. */
static int resume(int fd, void *argument)
{
    enum { BLOCK = 512 };
    const struct dyn *parked = ((const struct commitment *)argument)->parked;
    struct shard *shard = shard_sole();
    uint64_t offset = live.cells.offset, reserved = shard_take_on(shard, parked->parking.pool_used);
    live.end += live.cells.stride;
    live.next_area = parked->live_offset == live.areas[0].offset;
    shard->backing_offset = offset;

    /* A copy of the spool has lost the blocks that held only zeros. */
    bool has_blocks = (uint64_t)live.status.st_blocks * BLOCK >= offset + reserved;
    int error = has_blocks ? 0 : file_keep_reserved(fd, offset, reserved);
    if (!error && map_cell(fd, offset, shard->counters) == MAP_FAILED)
        error = errno;
    if (!error)
        error = write_record(fd, argument);
    shard->mapped = !error;
    if (error)
        shard_detach(shard);
    return error;
}

int live_resume(const char *path, const struct dyn *parked, const struct dyn_record *record,
                struct scratch *scratch)
{
    return begin(path, parked->id, parked->finished_end, resume,
                 &(struct commitment){record, scratch, NULL, parked});
}

/* A file that has been removed or moved must be written again, whole. */
static bool has_its_name(void)
{
    struct stat status;
    return !file_name_status(live.path, &status) && file_is_same(&status, &live.status);
}

bool live_leave_shard(struct shard *shard)
{
    live_end();
    bool has_left = !__atomic_load_n(&live.users, __ATOMIC_SEQ_CST) &&
                    live.end == live.cells.offset + live.cells.stride && has_its_name() &&
                    shard_detach(shard);
    __atomic_store_n(&live.is_open, !has_left, __ATOMIC_SEQ_CST);
    return has_left;
}

int live_park(const struct dyn_record *record, struct dyn_parking parking, struct scratch *scratch)
{
    return with_file(write_record, &(struct commitment){record, scratch, &parking, NULL});
}

void live_end(void)
{
    __atomic_store_n(&live.is_open, false, __ATOMIC_SEQ_CST);
}

bool live_forget(bool is_alone)
{
    live_end();
    if (is_alone)
        live.users = 0;
    if (__atomic_load_n(&live.users, __ATOMIC_SEQ_CST))
        return false;
    if (live.kept_fd && is_ours(live.kept_fd))
        close(live.kept_fd);
    live.kept_fd = 0;
    return true;
}
