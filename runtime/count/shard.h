/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* A private copy of the module's counters for each thread.
 *
 * A shard is never unmapped while its module is loaded, and keeps its counts when its thread ends;
 * a later thread counts on in it. The counter section itself is a shard too. It takes what runs
 * before shards_start, and serves the first thread when there is no backing file.
 *
 * Everything here is async-signal-safe, takes no lock and preserves errno. */
#ifndef ARCTALLY_RUNTIME_COUNT_SHARD_H
#define ARCTALLY_RUNTIME_COUNT_SHARD_H

#include "base/scratch.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The memory of a shard: counters, then at once a pool of top-N tables that fills from the front.
 * `size` is a whole number of pages, and the same for all shards of a module. */
struct shard_geometry {
    size_t pool_offset, size;
};

struct shard {
    struct shard *next;
    uint64_t *counters; /* The start of its memory. */
    uint8_t *pool;
    unsigned index;          /* 0, 1, 2... in order of creation. The section itself has none. */
    bool mapped;             /* Its memory is the backing file's. */
    size_t pool_used;        /* Bytes. */
    size_t reserved;         /* Bytes of its memory that may be written. */
    void *signal_stack;      /* For runtime/process, which keeps a thread's alternate stack here. */
    uint64_t backing_offset; /* For the backing: where it is in the file. */
    uint64_t owner;
    uintptr_t thread_pointer;
};

/* How spool mode puts shards in a file. These run on any thread, maybe on several at once and in a
 * signal handler. */
struct shard_backing {
    /* Maps zeroed file space over a new shard's memory, with blocks for its first shard->reserved
     * bytes. On false the memory is as it was, and the shard stays private. */
    bool (*map)(struct shard *shard);
    /* Gets blocks for the first `size` bytes. On false the pool stops growing. */
    bool (*reserve)(struct shard *shard, size_t size);
    /* For shard_blanks. This one runs only in a flush. */
    const bool *(*find_blanks)(const struct shard *shard, struct scratch *scratch);
};

struct shard_geometry shard_geometry(void);

/* Once, at start-up: gives the calling thread a shard. `backing` may be null. */
void shards_start(const struct shard_backing *backing);

/* From now on new shards get this backing, or none. Existing ones are the caller's to remap. */
void shards_set_backing(const struct shard_backing *backing);

/* A new thread of an executable calls this before it runs the program's code. If memory has run
 * out it returns null, and the thread counts in a shard that another may be using. */
struct shard *shard_attach(void);

/* The calling thread's shard. */
struct shard *shard_current(void);

/* Whether a thread that may still be alive counts in it. */
bool shard_is_used(const struct shard *shard);

/* Which pages of its counters were never written, as derive.h wants it, or null if not known. */
const bool *shard_blanks(const struct shard *shard, struct scratch *scratch);

/* Zeroed room in the pool of the shard that holds `counter`, or null. It may call libc. */
void *shard_take_from_pool(const void *counter, size_t size);

/* Whether nothing has been counted in the section itself. */
bool shard_section_is_blank(struct scratch *scratch);

/* The one shard beside the section, or null if there are more. */
struct shard *shard_sole(void);

/* Its memory now holds another process's counts, with this much of the pool in use. Returns the
 * bytes that may be written. */
size_t shard_take_on(struct shard *shard, size_t pool_used);

/* Puts zeroed private memory in place of the backing file's. */
bool shard_detach(struct shard *shard);

/* The list of all shards, the section itself among them. It only grows, at its front. */
struct shard *shards_first(void);

/* In a forked child: puts zeroed private memory at every shard's address, and frees the shards of
 * the threads that are gone. Spool mode then maps a new file over them. */
void shards_after_fork(void);

/* At dlclose, when none of the module's code will run again: unmaps them all. */
void shards_stop(void);

#endif
