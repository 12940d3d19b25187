/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The record, in a .gcda, of which runs merges have added to it.
 *
 * Each receipt names some runs and repeats the counts that came with them, so that a later version
 * of those runs can take their place. The receipts are an entry of the file's trailer. They change
 * in the same rename as the counts, and are moved, copied and deleted with them. When they grow
 * large they lie in an overflow file, NAME.gcda.ID.receipts, which the entry names and which never
 * changes. docs/formats.md has the bytes. Every scratch here is a heap_scratch. */
#ifndef ARCTALLY_PROFILE_RECEIPTS_H
#define ARCTALLY_PROFILE_RECEIPTS_H

#include "cli/fault.h"
#include "profile/object.h"
#include "profile/runs.h"
#include "profile/window.h"

#define RECEIPTS_MAGIC "\211arcRUN\n"
#define RECEIPTS_SUFFIX ".receipts"

enum { RECEIPTS_VERSION = 1, RECEIPTS_ID_DIGITS = 16 };
enum { RECEIPTS_FROM_FIRST_RELEASE = 1, RECEIPTS_OVERFLOWED = 2 }; /* The flags of the entry. */

struct receipt {
    struct run_list runs;
    struct gcda_summary summary;
    struct span left_out; /* A bit for each function that the counts leave out, or nothing. */
};

/* They are read like this, and written by delivery/receipts_writer.h:
 *
 *     struct receipts receipts;
 *     if (receipts_open(&receipts, ...))
 *         while (receipts_next(&receipts, ...)) ...
 *     receipts_close(&receipts);
 */
struct receipts {
    bool are_present;
    bool file_is_from_first_release; /* See delivery/released_receipts.h. */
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

/* Makes an object of a receipt, whose counts are packed for `build` less the functions that the
 * receipt leaves out. False if they do not fit. */
bool receipt_object(const struct receipt *receipt, struct span counts, const struct object *build,
                    struct object *object, struct scratch *scratch);

const char *receipts_overflow_path(const char *gcda_path, uint64_t id, struct scratch *scratch);

/* The entry has a checksum over the checksums of the overflow file's segments. This adds one. */
uint64_t receipts_chain_after(uint64_t chain, struct span segment);

#endif
