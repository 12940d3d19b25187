/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The record, in a .gcda, of which runs merges have added to it.
 *
 * Each receipt names some runs and repeats the counts that came with them, so that a later version
 * of those runs can take their place. The receipts are an entry of the file's trailer. They change
 * in the same rename as the counts, and are moved, copied and deleted with them. Past 64 KiB they
 * lie in an overflow file, NAME.gcda.ID.receipts, which the entry names and which never changes.
 * docs/formats.md has the bytes. Every scratch here is a heap_scratch. */
#ifndef ARCTALLY_DELIVERY_RECEIPTS_H
#define ARCTALLY_DELIVERY_RECEIPTS_H

#include "cli/fault.h"
#include "delivery/window.h"
#include "profile/object.h"
#include "profile/runs.h"

#define RECEIPTS_SUFFIX ".receipts"

struct receipt {
    struct run_list runs;
    struct gcda_summary summary;
    struct span left_out; /* A bit for each function that the counts leave out, or nothing. */
};

/* Reading:
 *
 *     struct receipts receipts;
 *     if (receipts_open(&receipts, ...))
 *         while (receipts_next(&receipts, ...)) ...
 *     receipts_close(&receipts);
 */
struct receipts {
    bool are_present;
    bool file_is_from_first_release; /* See released_receipts.h. */
    const char *overflow_path;       /* Or null. */
    struct window window;            /* Shows the packed counts of the receipts. */

    struct cursor block; /* The receipts that are next. */
    uint64_t block_offset, next_block, overflow_size, chain, expected_chain;
};

/* `stored` is the object of the opened `gcda`, whose bytes are `file`. A file that was started
 * again since it got receipts has none. */
bool receipts_open(struct receipts *receipts, const char *gcda_path, struct span file,
                   const struct gcda *gcda, const struct object *stored, struct scratch *scratch,
                   struct fault *fault);

/* Where a receipt's packed counts lie, for window_read. */
struct extent {
    uint64_t offset;
    size_t size;
};

/* False at the end, or on a fault. Leave the window alone until then. */
bool receipts_next(struct receipts *receipts, struct receipt *receipt, struct extent *counts,
                   struct scratch *scratch, struct fault *fault);

void receipts_close(struct receipts *receipts);

/* Writing: receipts_add for each, then receipts_finish, replace the .gcda, and receipts_end. */
struct receipts_writer {
    const char *gcda_path;
    bool drops_overflow; /* Too many receipts are not kept. The entry then says so. */
    bool file_is_from_first_release;
    struct writer block; /* Its scratch must not be rewound meanwhile. */

    bool has_overflowed;
    const char *overflow_path; /* Not null once the file has been made. */
    int fd, error;
    uint64_t id, size, chain;
};

void receipts_add(struct receipts_writer *writer, const struct receipt *receipt,
                  struct span counts);

/* Puts any overflow file on the disk, and appends the trailer's entry for a .gcda that is to hold
 * `object`. Returns 0 or an errno value. */
int receipts_finish(struct receipts_writer *writer, const struct object *object,
                    struct writer *entries);

/* Always safe. Removes the overflow file, unless a .gcda now names it. */
void receipts_end(struct receipts_writer *writer, bool is_named);

/* The `left_out` of counts that are laid out for this table. */
struct span receipt_left_out(const struct table *table, struct scratch *scratch);

/* Removes the overflow files in a folder whose .gcda has been deleted or replaced. */
void receipts_remove_orphans(const char *folder);

#endif
