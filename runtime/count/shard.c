/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Built with general registers only: see thread_call_preserving. */
#include "runtime/count/shard.h"

#include "base/number.h"
#include "base/pages.h"
#include "base/system.h"
#include "format/abi.h"
#include "runtime/count/addressing.h"
#include "runtime/modules/sections.h"

#include <string.h>

enum {
    /* With this many looks for a dead owner, about one shard in as many lies idle. */
    PROBES = 8,
    POOL_STEP = 64 * 1024,
    WORD = sizeof(uint64_t),
};

struct shard_geometry shards_geometry(struct shards *shards)
{
    if (!shards->geometry.size) {
        size_t pool_offset = round_up(module_counter_words() * WORD, 64);
        size_t end = pool_offset + WORD + module_site_count() * sizeof(struct abi_values) + WORD;
        shards->geometry = (struct shard_geometry){pool_offset, round_up(end, machine_page_size())};
    }
    return shards->geometry;
}

size_t shard_least_reservation(const struct shards *shards, size_t pool_used)
{
    size_t size = round_up(shards->geometry.pool_offset + WORD + pool_used, machine_page_size());
    return size < shards->geometry.size ? size : shards->geometry.size;
}

struct shard *shards_newest(struct shards *shards)
{
    shards->section.counters = module_counters();
    struct shard *newest = __atomic_load_n(&shards->newest, __ATOMIC_ACQUIRE);
    return newest ? newest : &shards->section;
}

static size_t bucket_of(uintptr_t thread)
{
    return thread * ABI_HASH >> (64 - SHARD_BUCKET_BITS);
}

/* libc reuses stacks, so this may be a dead thread's. Without the lock, a shard may be missed while
 * another moves between buckets. */
struct shard *shard_of_thread(const struct shards *shards)
{
    uintptr_t thread = thread_pointer();
    struct shard *shard = __atomic_load_n(&shards->by_thread[bucket_of(thread)], __ATOMIC_ACQUIRE);
    while (shard && __atomic_load_n(&shard->thread_pointer, __ATOMIC_RELAXED) != thread)
        shard = __atomic_load_n(&shard->next_in_bucket, __ATOMIC_ACQUIRE);
    return shard;
}

static void file_under(struct shards *shards, struct shard *shard, uintptr_t thread)
{
    struct shard **link = &shards->by_thread[bucket_of(shard->thread_pointer)];
    while (shard->thread_pointer && *link != shard)
        link = &(*link)->next_in_bucket;
    if (shard->thread_pointer)
        __atomic_store_n(link, shard->next_in_bucket, __ATOMIC_RELEASE);

    link = &shards->by_thread[bucket_of(thread)];
    __atomic_store_n(&shard->thread_pointer, thread, __ATOMIC_RELAXED);
    __atomic_store_n(&shard->next_in_bucket, *link, __ATOMIC_RELEASE);
    __atomic_store_n(link, shard, __ATOMIC_RELEASE);
}

static struct shard *create(struct shards *shards)
{
    struct shard *shard =
        shards->first.counters ? SCRATCH_ARRAY(&shards->records, struct shard, 1) : &shards->first;
    uint8_t *memory = shard ? arena_take(&shards->arena, shards->geometry.size) : NULL;
    if (!memory)
        return NULL;
    *shard = (struct shard){.next = shards_newest(shards),
                            .counters = (uint64_t *)memory,
                            .pool = memory + shards->geometry.pool_offset,
                            .reserved = shard_least_reservation(shards, 0)};
    shards->backing->map(shards->backing, shard);
    __atomic_store_n(&shards->newest, shard, __ATOMIC_RELEASE);
    return shard;
}

/* Asking the kernel needs no hook at a thread's end, where the program's code can always run last.
 */
static bool has_ended(const struct shards *shards, const struct shard *shard)
{
    pid_t process = shard->owner_process ? shard->owner_process : shards->process;
    return shard->owner && SYSTEM(tgkill, process, shard->owner, 0) == -ESRCH;
}

static struct shard *find_abandoned(struct shards *shards)
{
    for (unsigned probe = 0; probe < PROBES && probe <= shards->arena.pieces; probe++) {
        struct shard *shard = shards->next_probe ? shards->next_probe : shards_newest(shards);
        shards->next_probe = shard->next;
        if (has_ended(shards, shard))
            return shard;
    }
    return NULL;
}

static struct shard *take_unused(struct shards *shards, bool may_reuse)
{
    struct shard *shard = may_reuse ? find_abandoned(shards) : NULL;
    if (!shard)
        return create(shards);
    shard->owner = shard->owner_process = 0;
    return shard;
}

/* In a child that our fork handler has not seen, the lock's holder may be a thread that is gone. */
static bool take_lock(struct shards *shards, bool is_own_process)
{
    return (is_own_process || lock_is_free(&shards->lock)) && lock_take(&shards->lock);
}

struct shard *shard_attach(struct shards *shards)
{
    if (!__atomic_load_n(&shards->is_started, __ATOMIC_ACQUIRE))
        return NULL;
    bool is_own_process = SYSTEM(getpid) == shards->process;
    if (!take_lock(shards, is_own_process))
        return NULL;
    /* A vfork child borrows its parent's thread, under an id that will soon be gone. */
    pid_t owner = shards->knows_owners && is_own_process ? (pid_t)SYSTEM(gettid) : 0;
    struct shard *shard = shard_of_thread(shards);
    if (!shard && (shard = take_unused(shards, owner != 0)))
        file_under(shards, shard, thread_pointer());
    if (shard) {
        shard->owner = owner;
        addressing_bind(shard->counters);
    }
    lock_release(&shards->lock);
    return shard;
}

struct shard *shard_add_unowned(struct shards *shards)
{
    if (!lock_take(&shards->lock))
        return NULL;
    struct shard *shard = create(shards);
    lock_release(&shards->lock);
    return shard;
}

struct shard *shard_reserve(struct shards *shards)
{
    bool is_own_process = SYSTEM(getpid) == shards->process;
    if (!__atomic_load_n(&shards->is_started, __ATOMIC_ACQUIRE) ||
        !take_lock(shards, is_own_process))
        return NULL;
    struct shard *shard = take_unused(shards, is_own_process);
    if (shard)
        file_under(shards, shard, (uintptr_t)shard); /* No thread has that pointer. */
    lock_release(&shards->lock);
    return shard;
}

void shard_assign(struct shard *shard, pid_t process, pid_t thread)
{
    shard->owner_process = process;
    __atomic_store_n(&shard->owner, thread, __ATOMIC_RELEASE);
}

void shards_prepare(struct shards *shards)
{
    shards->knows_owners = addressing_start();
}

void shards_start(struct shards *shards, const struct registry *registry,
                  struct shard_backing *backing)
{
    shards_geometry(shards);
    shards->process = (pid_t)SYSTEM(getpid);
    shards->registry = registry;
    shards->backing = backing;
    shards->arena.floor = addressing_floor();
    shards->records.source = &pages_source;
    __atomic_store_n(&shards->is_started, true, __ATOMIC_RELEASE);
    shard_attach(shards);
}

bool shard_is_busy(const struct shards *shards, const struct shard *shard)
{
    return shard->thread_pointer != thread_pointer() && !has_ended(shards, shard);
}

static bool holds_counter(const struct shard *shard, const void *counter)
{
    return (uintptr_t)counter - (uintptr_t)shard->counters < module_counter_words() * WORD;
}

/* Nearly always the calling thread's. */
static struct shard *shard_holding(struct shards *shards, const void *counter)
{
    struct shard *shard = shard_of_thread(shards);
    if (shard && holds_counter(shard, counter))
        return shard;
    for (shard = shards_newest(shards); shard && !holds_counter(shard, counter);)
        shard = shard->next;
    return shard;
}

static size_t pool_size(struct shards *shards)
{
    struct shard_geometry geometry = shards_geometry(shards);
    return geometry.size - geometry.pool_offset - WORD;
}

/* The section's pool is a mapping of its own, made when it is first needed. */
static bool provide_pool(struct shards *shards, struct shard *shard)
{
    if (shard->pool)
        return true;
    uint8_t *none = NULL, *pool = pages_get(pool_size(shards));
    if (pool && !__atomic_compare_exchange_n(&shard->pool, &none, pool, false, __ATOMIC_ACQ_REL,
                                             __ATOMIC_ACQUIRE))
        pages_put(pool, pool_size(shards));
    return pool != NULL;
}

static bool make_room(struct shards *shards, struct shard *shard, size_t pool_end)
{
    size_t end = shards->geometry.pool_offset + pool_end;
    if (pool_end > pool_size(shards))
        return false;
    if (end <= shard->reserved)
        return true;
    size_t wanted = round_up(end, POOL_STEP);
    wanted = wanted < shards->geometry.size ? wanted : shards->geometry.size;
    if (shard->memory != SHARD_PRIVATE) {
        if (!take_lock(shards, SYSTEM(getpid) == shards->process))
            return false;
        bool is_reserved = shards->backing->reserve(shards->backing, shard, wanted);
        lock_release(&shards->lock);
        if (!is_reserved)
            return false;
    }
    shard->reserved = wanted;
    return true;
}

void *shard_take_from_pool(struct shards *shards, const void *counter, size_t size)
{
    struct shard *shard = shard_holding(shards, counter);
    if (!shard || !provide_pool(shards, shard))
        return NULL;
    uint64_t *in_use = (uint64_t *)shard->pool, used = __atomic_load_n(in_use, __ATOMIC_RELAXED);
    do
        if (!make_room(shards, shard, WORD + used + size))
            return NULL;
    while (!__atomic_compare_exchange_n(in_use, &used, used + size, false, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED));
    /* No checksum covers what a parked file has beyond the pool in use. */
    return memset(shard->pool + WORD + used, 0, size);
}

size_t shard_pool_used(const struct shard *shard)
{
    return shard->pool ? WORD + *(const uint64_t *)shard->pool : 0;
}

static void mark_private(const struct shards *shards, struct shard *shard)
{
    shard->memory = SHARD_PRIVATE;
    shard->reserved = shard_least_reservation(shards, 0);
}

bool shard_detach(const struct shards *shards, struct shard *shard)
{
    bool is_detached = pages_replace(shard->counters, shards->geometry.size);
    if (is_detached)
        mark_private(shards, shard);
    return is_detached;
}

/* For private memory. Whole pages are replaced, which copies nothing. */
static void zero(void *memory, size_t size)
{
    uintptr_t start = (uintptr_t)memory, end = start + size, page = machine_page_size();
    uintptr_t low = round_up(start, page), high = end / page * page;
    if (low < high && pages_replace((void *)low, high - low)) {
        memset(memory, 0, low - start);
        memset((void *)high, 0, end - high);
    } else if (size) {
        memset(memory, 0, size);
    }
}

/* Calls `change` for the memory of all shards but `spared`, with neighbours taken together. */
static void change_memory(struct shards *shards, const struct shard *spared,
                          void (*change)(void *memory, size_t size))
{
    uint8_t *start = NULL;
    size_t size = 0;
    for (struct shard *shard = shards_newest(shards); shard->next; shard = shard->next) {
        if (shard == spared)
            continue;
        if (size && (uint8_t *)shard->counters + shards->geometry.size != start) {
            change(start, size);
            size = 0;
        }
        start = (uint8_t *)shard->counters;
        size += shards->geometry.size;
    }
    if (size)
        change(start, size);
}

/* A fiber may come back to such a shard, so the addresses stay. */
static void discard(void *memory, size_t size)
{
    pages_replace(memory, size);
}

/* A slow search, since another thread may have been changing the buckets. */
static struct shard *survivor_of_fork(struct shards *shards)
{
    struct shard *shard = shards_newest(shards);
    while (shard && shard->thread_pointer != thread_pointer())
        shard = shard->next;
    return shard;
}

void shards_after_fork(struct shards *shards)
{
    struct shard *own = survivor_of_fork(shards);
    change_memory(shards, own, discard);
    zero(module_counters(), module_counter_words() * WORD);
    zero(shards->section.pool, shard_pool_used(&shards->section));

    shards->lock = (struct lock){0};
    shards->process = (pid_t)SYSTEM(getpid);
    shards->arena = (struct arena){.floor = shards->arena.floor};
    shards->records = (struct scratch){.source = &pages_source};
    shards->newest = own;
    shards->next_probe = NULL;
    memset(shards->by_thread, 0, sizeof shards->by_thread);
    if (!own)
        return;

    own->next = &shards->section;
    own->thread_pointer = 0;
    own->at_flush = NULL;
    own->owner = shards->knows_owners ? (pid_t)SYSTEM(gettid) : 0;
    file_under(shards, own, thread_pointer());
    if (shard_detach(shards, own))
        return;
    if (own->memory == SHARD_PRIVATE)
        memset(own->counters, 0, own->reserved);
    else
        own->memory = SHARD_OF_PARENT;
}

void shards_stop(struct shards *shards)
{
    __atomic_store_n(&shards->is_started, false, __ATOMIC_RELEASE);
    change_memory(shards, NULL, pages_put);
    arena_trim(&shards->arena);
    if (shards->section.pool)
        pages_put(shards->section.pool, pool_size(shards));
    shards->newest = NULL;
    memset(shards->by_thread, 0, sizeof shards->by_thread);
    scratch_release(&shards->records);
}
