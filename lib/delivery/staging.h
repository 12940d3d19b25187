/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Sorts the counts of a merge's inputs by the .gcda that they are for.
 *
 * Inputs are read one file at a time, each with counts for many objects, but are delivered one
 * .gcda at a time, each with counts from many inputs. In between they wait here: in memory while
 * they are few, and then in a temporary file. So every input is read once, and all .gcda files get
 * the same snapshot of a running program. */
#ifndef ARCTALLY_DELIVERY_STAGING_H
#define ARCTALLY_DELIVERY_STAGING_H

#include "profile/index.h"
#include "profile/receipts.h"
#include "profile/sum.h"

#include <pthread.h>

/* Besides inputs, the receipts of the first release wait here: see released_receipts.h. */
enum source_kind {
    SOURCE_INPUT,
    SOURCE_RECEIPT,
    SOURCE_RECEIPT_IF_MARKED, /* It holds for a .gcda that bears the source's journal_id. */
    SOURCE_RECEIPT_UNLESS_MARKED,
};

struct source {
    const char *path;
    struct run_list runs;
    enum source_kind kind;
    bool is_compacted;
    uint64_t journal_id;
    /* Set while the .gcda files are planned, from any thread. */
    _Atomic bool is_current, has_news, is_added;
};

/* All that waits for one .gcda. */
struct target {
    const char *path;
    struct object *builds; /* The distinct tables of its items, with no counts. */
    size_t build_count;

    uint8_t *buffer; /* Items that are not in the temporary file. */
    size_t size, capacity;
    struct extent *chunks; /* Those that are. */
    size_t chunk_count;
};

/* One source's counts for one target. */
struct staged_item {
    size_t source, build;
    struct gcda_summary summary;
    struct extent counts; /* Packed, in the window that staging_items gave. */
};

struct staging {
    pthread_mutex_t lock;
    struct source *sources;
    size_t source_count;
    struct target *targets;
    size_t target_count;
    struct index targets_by_path;
    struct index sources_by_run; /* From the id of a run to each input that has it. */

    struct sum_memory memory;
    size_t buffered;
    int fd, error; /* Of the temporary file. */
    uint64_t file_size;
};

struct staging staging_start(void);

/* The objects are packed, and no two have one path. Copies all that it needs. Thread-safe. */
void staging_add(struct staging *staging, const struct source *source, const struct object *objects,
                 size_t count);

/* Ends the adding, and sorts the targets by path. Returns 0, or an errno value of the temporary
 * file. */
int staging_finish(struct staging *staging);

/* for (struct item_walk walk = staging_items(staging, target, &window); staging_next(&walk);)
 *     use(&walk.item);
 *
 * Leave the window alone until the end, and then free it. Any number of threads may walk. */
struct item_walk {
    const struct target *target;
    struct window *window;
    size_t chunks_done;
    uint64_t offset;
    struct cursor cursor;
    bool has_failed; /* The temporary file could not be read. */
    struct staged_item item;
};

struct item_walk staging_items(const struct staging *staging, const struct target *target,
                               struct window *window);
bool staging_next(struct item_walk *walk);

void staging_free(struct staging *staging);

#endif
