/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* A private copy of the module's counters for each thread.
 *
 * A shard is never unmapped while its module is loaded, and keeps its counts when its thread ends;
 * a later thread counts on in it. The counter section itself is a shard too. It takes what runs
 * before shards_start, and what threads count for which no memory was left.
 *
 * Everything here is async-signal-safe, and calls no function of libc. */
#ifndef ARCTALLY_RUNTIME_COUNT_SHARD_H
#define ARCTALLY_RUNTIME_COUNT_SHARD_H

#include "base/scratch.h"
#include "runtime/modules/registry.h"
#include "runtime/os/arena.h"

/* The memory of a shard: counters, a pool of top-N tables that fills from the front, and a last
 * word for the file that may hold it. The pool begins with a word that says how much of it is in
 * use, so that two processes on one shard agree on that. `size` is a whole number of pages. */
struct shard_geometry {
    size_t pool_offset, size;
};

enum shard_memory {
    SHARD_PRIVATE,
    SHARD_IN_FILE,     /* In this process's live file, whose readers see it. */
    SHARD_IN_OLD_FILE, /* Still mapped, but the file is gone, or its counts are delivered. */
    SHARD_WITHDRAWN,   /* A guest's cell, which readers pass by while the guest delivers it. */
    /* Another process, or a merge, delivers these two. */
    SHARD_OF_GUEST,  /* A cell of our own in the file of an ancestor. */
    SHARD_OF_PARENT, /* The parent's own shard, which a child had no memory to leave. */
};

struct shard {
    struct shard *next;
    uint64_t *counters; /* The start of its memory. */
    uint8_t *pool;
    enum shard_memory memory;
    size_t reserved; /* Bytes of its memory that may be written. */

    pid_t owner;         /* A thread id, or 0 if that is not known. */
    pid_t owner_process; /* 0, unless `clone` made the owner. */
    uintptr_t thread_pointer;
    struct shard *next_in_bucket;

    /* These are for the layers above. */
    uint64_t cell;
    uint64_t *at_flush; /* A guest's copy, for a reset. */
    void *signal_stack;
};

/* How shards get into a file. The first two run on any thread, with the shards' lock. */
struct shard_backing {
    /* May map file space over a new shard's memory, and change its `memory` to say so. */
    void (*map)(struct shard_backing *backing, struct shard *shard);
    /* Gets blocks for the first `size` bytes. On false the pool stops growing. */
    bool (*reserve)(struct shard_backing *backing, struct shard *shard, size_t size);
    /* Which pages of the counters were never written, as derive.h wants it, or null. */
    const bool *(*find_blanks)(struct shard_backing *backing, const struct shard *shard,
                               struct scratch *scratch);
};

enum { SHARD_BUCKET_BITS = 10 };

/* All zeros, before shards_start. */
struct shards {
    struct lock lock; /* For all changes. The lists may be read without it. */
    bool is_started;
    bool knows_owners; /* Or else a new thread may take over a dead one's shard unannounced. */
    pid_t process;
    const struct registry *registry;
    struct shard_backing *backing;
    struct shard_geometry geometry;
    struct arena arena;
    struct scratch records;
    struct shard section, first; /* The first needs no room in `records`. */
    struct shard *newest, *next_probe;
    struct call_sites *call_sites; /* This and the next are for values.c. */
    bool has_unlisted_call_sites;
    struct shard *by_thread[1 << SHARD_BUCKET_BITS];
};

/* Part of the module's state. Compiled code passes no argument that could lead to it. */
extern struct shards *const own_shards __attribute__((visibility("hidden")));

struct shard_geometry shards_geometry(struct shards *shards);

/* Once, with no lock held, since it alone may call the loader and malloc. */
void shards_prepare(struct shards *shards);

/* Once, after that: gives the calling thread a shard. */
void shards_start(struct shards *shards, const struct registry *registry,
                  struct shard_backing *backing);

/* The list of all shards, which ends with the section. It grows at its front. */
struct shard *shards_newest(struct shards *shards);

/* Makes the calling thread count in a shard of its own. If memory has run out it returns null, and
 * the thread counts in a shard that another may be using. */
struct shard *shard_attach(struct shards *shards);

/* For a thread that cannot attach itself: returns a shard that no other will get, or null. Once the
 * shard is assigned, it is free again when that thread has ended. */
struct shard *shard_reserve(struct shards *shards);
void shard_assign(struct shard *shard, pid_t process, pid_t thread);

/* A new shard that no thread will ever count in, or null. */
struct shard *shard_add_unowned(struct shards *shards);

/* The calling thread's shard, or null. It uses general registers only. */
struct shard *shard_of_thread(const struct shards *shards);

/* Whether its counts are this process's to deliver. */
static inline bool shard_is_deliverable(const struct shard *shard)
{
    return shard->memory != SHARD_OF_GUEST && shard->memory != SHARD_OF_PARENT;
}

/* The last word of its memory, which is for the file that holds it. */
static inline uint8_t *shard_mark(const struct shards *shards, const struct shard *shard)
{
    return (uint8_t *)shard->counters + shards->geometry.size - sizeof(uint64_t);
}

/* Whether a thread other than the caller may be counting in it. */
bool shard_is_busy(const struct shards *shards, const struct shard *shard);

/* Zeroed room in the pool of the shard that holds `counter`, or null. */
void *shard_take_from_pool(struct shards *shards, const void *counter, size_t size);

/* Bytes, with the pool's first word. */
size_t shard_pool_used(const struct shard *shard);

/* What must be writable of a shard with so many bytes of its pool in use. */
size_t shard_least_reservation(const struct shards *shards, size_t pool_used);

/* Puts zeroed private memory in place of a file's. */
bool shard_detach(const struct shards *shards, struct shard *shard);

/* In a forked child: forgets the threads that are gone, and puts zeroed private memory at every
 * shard's address. The calling thread's shard, if it has one, is now the only one. If there was no
 * memory to take it out of a file, it is SHARD_OF_PARENT. */
void shards_after_fork(struct shards *shards);

/* At dlclose, when none of the module's code will run again: unmaps them all. */
void shards_stop(struct shards *shards);

#endif
