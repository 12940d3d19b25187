/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Writes the receipts of a .gcda (profile/receipts.h): call receipts_begin, receipts_add for each,
 * and receipts_finish. Then replace the .gcda, and call receipts_end. */
#ifndef ARCTALLY_DELIVERY_RECEIPTS_WRITER_H
#define ARCTALLY_DELIVERY_RECEIPTS_WRITER_H

#include "profile/receipts.h"

struct receipts_writer {
    const char *gcda_path;
    size_t most_in_gcda; /* Bytes of deflated counts. */
    bool file_is_from_first_release;
    struct writer runs;
    struct writer block;    /* Counts that are not deflated yet. */
    struct writer deflated; /* Blocks that are in no side file. */
    uint64_t chain;

    int runs_fd, counts_fd; /* Of the side files, or negative. Each holds a lock. */
    const char *counts_path;
    uint64_t counts_id, counts_size;
    int error;
};

/* The scratch must not be rewound until the end. */
struct receipts_writer receipts_begin(const char *gcda_path, const struct tally_shape *shape,
                                      struct scratch *scratch);

void receipts_add(struct receipts_writer *writer, const struct receipt *receipt,
                  struct span counts);

/* Puts any side files on the disk, and appends the trailer's entry for a .gcda that is to hold
 * `object`. Returns 0 or an errno value. */
int receipts_finish(struct receipts_writer *writer, const struct object *object,
                    struct writer *entries);

/* Always safe. Removes the side file of counts, unless the .gcda now names it. */
void receipts_end(struct receipts_writer *writer, bool is_named);

/* The `left_out` of counts that are laid out for this table. */
struct span receipt_left_out(const struct table *table, struct scratch *scratch);

#endif
