/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/count/shard.h"

#include "format/abi.h"
#include "runtime/count/module.h"
#include "runtime/count/thread.h"

#include <errno.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <unistd.h>

/* A shard's `owner` is a thread id, or one of these, under a count of how often it changed hands.
 */
#define OWNER_NONE UINT32_C(0)
#define OWNER_UNKNOWN                                                           \
    (UINT32_MAX - 1) /* Only a thread with the same thread pointer may take it. \
                      */
#define OWNER_CHANGING UINT32_MAX

enum {
    /* With this many looks for a dead owner, about one shard in as many lies idle. */
    PROBES = 8,
    POOL_STEP = 64 * 1024,
    PLACEMENT_TRIES = 40,
};

static struct shard section;
static struct shard *first = &section;
static struct shard *next_probe;
static unsigned shard_count;
static struct shard_geometry geometry;
static const struct shard_backing *backing;
static pid_t process;
static bool started, owners_are_known;

static size_t round_up(size_t size, size_t unit)
{
    return (size + unit - 1) / unit * unit;
}

static size_t page_size(void)
{
    return getauxval(AT_PAGESZ);
}

struct shard_geometry shard_geometry(void)
{
    if (!geometry.size) {
        size_t pool_offset = round_up(module_counter_words() * sizeof(uint64_t), 64);
        size_t end = pool_offset + module_site_count() * sizeof(struct abi_values);
        geometry = (struct shard_geometry){pool_offset, round_up(end ? end : 1, page_size())};
    }
    return geometry;
}

static size_t least_reservation(size_t pool_used)
{
    size_t size = round_up(geometry.pool_offset + (pool_used ? pool_used : 1), page_size());
    return size < geometry.size ? size : geometry.size;
}

static void *map_private(void *address, size_t size, int flags)
{
    void *memory = mmap(address, size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | flags, -1, 0);
    if (memory == MAP_FAILED)
        return NULL;
    /* A thread is to cost the pages that it touches, and not 2 MB for each. */
    madvise(memory, size, MADV_NOHUGEPAGE);
    return memory;
}

/* The kernel refuses a negative base for %gs. Left alone it maps above an executable, unless that
 * is a static PIE or was started through the loader. */
static void *map_above_section(size_t size)
{
    static uintptr_t highest;
    uintptr_t floor = (uintptr_t)module_counters(), hint = 0;
    for (size_t try = 0, step = size; try < PLACEMENT_TRIES; try++) {
        void *memory = map_private((void *)hint, size, 0);
        if (!memory || (uintptr_t)memory > floor || !module_uses_gs()) {
            if (hint && memory)
                __atomic_store_n(&highest, (uintptr_t)memory, __ATOMIC_RELAXED);
            return memory;
        }
        munmap(memory, size);
        uintptr_t last = __atomic_load_n(&highest, __ATOMIC_RELAXED);
        hint = (last ? last : round_up(floor, page_size())) + step;
        step *= 2;
    }
    return NULL;
}

/* The shard's own record lies in a page after its memory, which a file may replace. */
static struct shard *create(uint32_t owner)
{
    uint8_t *memory = map_above_section(geometry.size + page_size());
    if (!memory)
        return NULL;
    struct shard *shard = (struct shard *)(memory + geometry.size);
    *shard = (struct shard){.counters = (uint64_t *)memory,
                            .pool = memory + geometry.pool_offset,
                            .index = __atomic_fetch_add(&shard_count, 1, __ATOMIC_RELAXED),
                            .reserved = least_reservation(0),
                            .owner = owner,
                            .thread_pointer = thread_pointer()};
    const struct shard_backing *file = __atomic_load_n(&backing, __ATOMIC_ACQUIRE);
    shard->mapped = file && file->map(shard);
    shard->next = shards_first();
    while (!__atomic_compare_exchange_n(&first, &shard->next, shard, false, __ATOMIC_ACQ_REL,
                                        __ATOMIC_ACQUIRE))
        continue;
    return shard;
}

static bool take_over(struct shard *shard, uint64_t seen, uint32_t owner)
{
    uint64_t turn = ((seen >> 32) + 1) << 32;
    if ((uint32_t)seen == OWNER_CHANGING ||
        !__atomic_compare_exchange_n(&shard->owner, &seen, turn | OWNER_CHANGING, false,
                                     __ATOMIC_ACQUIRE, __ATOMIC_RELAXED))
        return false;
    __atomic_store_n(&shard->thread_pointer, thread_pointer(), __ATOMIC_RELAXED);
    __atomic_store_n(&shard->owner, turn | owner, __ATOMIC_RELEASE);
    return true;
}

/* libc reuses stacks, and two live threads never have one thread pointer. */
static struct shard *inherit(uint32_t owner)
{
    for (struct shard *shard = shards_first(); shard; shard = shard->next) {
        uint64_t seen = __atomic_load_n(&shard->owner, __ATOMIC_ACQUIRE);
        bool is_mine =
            __atomic_load_n(&shard->thread_pointer, __ATOMIC_RELAXED) == thread_pointer();
        if ((is_mine || (uint32_t)seen == OWNER_NONE) && take_over(shard, seen, owner))
            return shard;
    }
    return NULL;
}

/* Asking the kernel needs no hook at a thread's end, where the program's code can always run last.
 */
static bool has_ended(uint32_t owner)
{
    return owner < OWNER_UNKNOWN && syscall(SYS_tgkill, process, (pid_t)owner, 0) != 0 &&
           errno == ESRCH;
}

static struct shard *find_abandoned(uint32_t owner)
{
    for (unsigned probe = 0; probe < PROBES && probe <= shard_count; probe++) {
        struct shard *shard = __atomic_load_n(&next_probe, __ATOMIC_ACQUIRE);
        shard = shard ? shard : shards_first();
        __atomic_store_n(&next_probe, shard->next, __ATOMIC_RELEASE);
        uint64_t seen = __atomic_load_n(&shard->owner, __ATOMIC_ACQUIRE);
        if (has_ended((uint32_t)seen) && take_over(shard, seen, owner))
            return shard;
    }
    return NULL;
}

/* A vfork child borrows its parent's thread, under an id that will soon be gone. */
static uint32_t own_id(void)
{
    return owners_are_known && getpid() == process ? (uint32_t)syscall(SYS_gettid) : OWNER_UNKNOWN;
}

struct shard *shard_attach(void)
{
    if (!__atomic_load_n(&started, __ATOMIC_ACQUIRE))
        return NULL;
    int saved_errno = errno;
    uint32_t owner = own_id();
    struct shard *shard = inherit(owner);
    if (!shard && owner != OWNER_UNKNOWN)
        shard = find_abandoned(owner);
    if (!shard)
        shard = create(owner);
    if (shard)
        thread_bind(shard);
    errno = saved_errno;
    return shard;
}

void shards_start(const struct shard_backing *file)
{
    shard_geometry();
    process = getpid();
    owners_are_known = threads_start();
    section.counters = module_counters();
    section.owner = file ? OWNER_UNKNOWN : own_id();
    shards_set_backing(file);
    if (!file) {
        section.thread_pointer = thread_pointer();
        thread_bind(&section);
    }
    __atomic_store_n(&started, true, __ATOMIC_RELEASE);
    if (file)
        shard_attach();
}

void shards_set_backing(const struct shard_backing *file)
{
    __atomic_store_n(&backing, file, __ATOMIC_RELEASE);
}

struct shard *shard_current(void)
{
    for (struct shard *shard = shards_first(); shard; shard = shard->next)
        if (__atomic_load_n(&shard->thread_pointer, __ATOMIC_RELAXED) == thread_pointer())
            return shard;
    return &section;
}

bool shard_is_used(const struct shard *shard)
{
    int saved_errno = errno;
    uint32_t owner = (uint32_t)__atomic_load_n(&shard->owner, __ATOMIC_ACQUIRE);
    bool is_used = owner != OWNER_NONE && !has_ended(owner);
    errno = saved_errno;
    return is_used;
}

/* Most pages were never touched. One call maps them all for a tenth of what their faults cost. */
static void prepare_to_read(const struct shard *shard)
{
    enum { POPULATE_READ = 22, WORTH_A_CALL = 32 * 1024 }; /* Since Linux 5.14. */
    uintptr_t start = (uintptr_t)shard->counters, skew = start % page_size();
    size_t size = module_counter_words() * sizeof(uint64_t);
    int saved_errno = errno;
    if (size >= WORTH_A_CALL)
        madvise((void *)(start - skew), size + skew, POPULATE_READ);
    errno = saved_errno;
}

const bool *shard_blanks(const struct shard *shard, struct scratch *scratch)
{
    const struct shard_backing *file = __atomic_load_n(&backing, __ATOMIC_ACQUIRE);
    if (!shard->mapped)
        prepare_to_read(shard);
    return file && shard->mapped ? file->find_blanks(shard, scratch) : NULL;
}

/* With no swap in use, a private page that is not resident was never written. */
static bool find_untouched(uintptr_t start, size_t pages, bool *untouched)
{
    struct sysinfo system;
    uint8_t *residence = (uint8_t *)untouched;
    if (page_size() != DERIVE_PAGE_WORDS * sizeof(uint64_t) ||
        mincore((void *)start, pages * page_size(), residence) != 0 || sysinfo(&system) != 0 ||
        system.freeswap != system.totalswap)
        return false;
    for (size_t i = 0; i < pages; i++)
        residence[i] = !(residence[i] & 1);
    return true;
}

bool shard_section_is_blank(struct scratch *scratch)
{
    uintptr_t skew = (uintptr_t)section.counters % page_size();
    uintptr_t start = (uintptr_t)section.counters - skew;
    size_t pages =
        round_up(skew + module_counter_words() * sizeof(uint64_t), page_size()) / page_size();
    bool *untouched = SCRATCH_ARRAY(scratch, bool, pages);
    int saved_errno = errno;
    if (!untouched || !find_untouched(start, pages, untouched)) {
        untouched = NULL;
        prepare_to_read(&section);
    }
    errno = saved_errno;
    struct derive_shard view = {.counters = (const uint64_t *)start, .blanks = untouched};
    return derive_are_zero(&view, skew / sizeof(uint64_t), module_counter_words());
}

struct shard *shard_sole(void)
{
    struct shard *newest = shards_first();
    return newest->next == &section ? newest : NULL;
}

size_t shard_take_on(struct shard *shard, size_t pool_used)
{
    shard->pool_used = pool_used;
    shard->reserved = least_reservation(pool_used);
    return shard->reserved;
}

bool shard_detach(struct shard *shard)
{
    int saved_errno = errno;
    bool detached = map_private(shard->counters, geometry.size, MAP_FIXED);
    if (detached) {
        shard->mapped = false;
        shard_take_on(shard, 0);
    }
    errno = saved_errno;
    return detached;
}

struct shard *shards_first(void)
{
    section.counters = module_counters(); /* For a flush before shards_start. */
    return __atomic_load_n(&first, __ATOMIC_ACQUIRE);
}

static size_t pool_size(void)
{
    return shard_geometry().size - geometry.pool_offset;
}

/* The section's pool is a mapping of its own, made when it is first needed. */
static bool make_room(struct shard *shard, size_t pool_end)
{
    if (pool_end > pool_size())
        return false;
    if (!shard->pool) {
        uint8_t *none = NULL, *pool = map_private(NULL, pool_size(), 0);
        if (pool && !__atomic_compare_exchange_n(&shard->pool, &none, pool, false, __ATOMIC_ACQ_REL,
                                                 __ATOMIC_ACQUIRE))
            munmap(pool, pool_size());
        return pool != NULL;
    }
    if (geometry.pool_offset + pool_end <= shard->reserved)
        return true;
    size_t wanted = round_up(geometry.pool_offset + pool_end, POOL_STEP);
    wanted = wanted < geometry.size ? wanted : geometry.size;
    const struct shard_backing *file = __atomic_load_n(&backing, __ATOMIC_ACQUIRE);
    if (shard->mapped && !(file && file->reserve(shard, wanted)))
        return false;
    shard->reserved = wanted;
    return true;
}

void *shard_take_from_pool(const void *counter, size_t size)
{
    struct shard *shard = shards_first();
    while (shard && (uintptr_t)counter - (uintptr_t)shard->counters >=
                        module_counter_words() * sizeof(uint64_t))
        shard = shard->next;
    if (!shard)
        return NULL;
    int saved_errno = errno;
    size_t used = __atomic_load_n(&shard->pool_used, __ATOMIC_RELAXED);
    bool has_room;
    do
        has_room = make_room(shard, used + size);
    while (has_room && !__atomic_compare_exchange_n(&shard->pool_used, &used, used + size, false,
                                                    __ATOMIC_RELEASE, __ATOMIC_RELAXED));
    errno = saved_errno;
    /* No checksum covers what a parked file has beyond the pool in use. */
    return has_room ? memset(shard->pool + used, 0, size) : NULL;
}

/* Whole pages are replaced, which copies nothing; the section shares its first and last. */
static void zero(void *memory, size_t size)
{
    uintptr_t start = (uintptr_t)memory, end = start + size;
    uintptr_t low = round_up(start, page_size()), high = end / page_size() * page_size();
    if (low < high && map_private((void *)low, high - low, MAP_FIXED)) {
        memset(memory, 0, low - start);
        memset((void *)high, 0, end - high);
    } else if (size) {
        memset(memory, 0, size);
    }
}

void shards_after_fork(void)
{
    int saved_errno = errno;
    process = getpid();
    for (struct shard *shard = shards_first(); shard; shard = shard->next) {
        if (shard == &section) {
            zero(section.counters, module_counter_words() * sizeof(uint64_t));
            zero(section.pool, section.pool_used);
        } else {
            zero(shard->counters, geometry.size);
        }
        shard->mapped = false;
        shard_take_on(shard, 0);
        if (shard->thread_pointer == thread_pointer()) {
            shard->owner = own_id();
        } else {
            shard->thread_pointer = 0;
            shard->owner = shard == &section ? OWNER_UNKNOWN : OWNER_NONE;
        }
    }
    errno = saved_errno;
}

void shards_stop(void)
{
    int saved_errno = errno;
    __atomic_store_n(&started, false, __ATOMIC_RELEASE);
    for (struct shard *shard = shards_first(), *next; shard != &section; shard = next) {
        next = shard->next;
        munmap(shard->counters, geometry.size + page_size());
    }
    if (section.pool)
        munmap(section.pool, pool_size());
    first = &section;
    errno = saved_errno;
}
