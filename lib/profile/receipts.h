/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The record, in a .gcda, of which runs merges have added to it.
 *
 * Each receipt names some runs and repeats the counts that came with them, so that a later version
 * of those runs can take their place. The receipts are an entry of the file's trailer. They change
 * in the same rename as the counts, and are moved, copied and deleted with them.
 *
 * What grows large lies in side files, which the entry names and which never change: the list of
 * the runs in arctally-HASH.receipts, which the folder's .gcda files share if their runs are the
 * same, and the counts in NAME.gcda.ID.receipts. docs/formats.md has the bytes. Every scratch here
 * is a heap_scratch. */
#ifndef ARCTALLY_PROFILE_RECEIPTS_H
#define ARCTALLY_PROFILE_RECEIPTS_H

#include "cli/fault.h"
#include "format/segment.h"
#include "profile/object.h"
#include "profile/runs.h"
#include "profile/window.h"

#define RECEIPTS_MAGIC "\211arcRUN\n"
#define RECEIPTS_SUFFIX ".receipts"

enum {
    RECEIPTS_VERSION = 1,
    RECEIPTS_HEADER_SIZE = SEGMENT_MAGIC_SIZE + 4,
    RECEIPTS_ID_DIGITS = 16
};
enum receipts_flag {
    RECEIPTS_FROM_FIRST_RELEASE = 1,
    RECEIPTS_COUNTS_IN_SIDE_FILE = 2,
    RECEIPTS_RUNS_IN_SIDE_FILE = 4,
};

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

    struct cursor runs;      /* Those of the receipts that are next. */
    const char *counts_path; /* Null if the counts lie in the .gcda. */
    struct window deflated;  /* The blocks of counts. */
    uint64_t deflated_size, next_block, chain, expected_chain;
    struct receipts_block *blocks; /* Those that have been read so far. */
    size_t block_count;
    uint8_t *inflated;
    struct extent in_view; /* Where `inflated` lies among all the inflated counts. */
    struct cursor counts;  /* Those of the receipts that are next. */
};

/* `stored` is the object of the opened `gcda`, whose bytes are `file`. A file that was started
 * again since it got receipts has none. */
bool receipts_open(struct receipts *receipts, const char *gcda_path, struct span file,
                   const struct gcda *gcda, const struct object *stored, struct scratch *scratch,
                   struct fault *fault);

/* False at the end, or on a fault. */
bool receipts_next(struct receipts *receipts, struct receipt *receipt, struct extent *counts,
                   struct scratch *scratch, struct fault *fault);

/* The packed counts of a receipt, once receipts_next has reached the end. They last until the next
 * call, and are empty if they cannot be read. */
struct span receipts_counts(struct receipts *receipts, struct extent counts);

void receipts_close(struct receipts *receipts);

/* Makes an object of a receipt, whose counts are packed for `build` less the functions that the
 * receipt leaves out. False if they do not fit. */
bool receipt_object(const struct receipt *receipt, struct span counts, const struct object *build,
                    struct object *object, struct scratch *scratch);

/* The paths of the side files. */
const char *receipts_runs_path(const char *gcda_path, uint64_t hash, struct scratch *scratch);
const char *receipts_counts_path(const char *gcda_path, uint64_t id, struct scratch *scratch);

/* The entry has a checksum over the checksums of the counts' segments. This adds one. */
uint64_t receipts_chain_after(uint64_t chain, struct span segment);

#endif
