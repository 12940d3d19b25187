/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Writes the receipts of a .gcda (profile/receipts.h): call receipts_add for each, and then
 * receipts_finish, replace the .gcda, and call receipts_end. */
#ifndef ARCTALLY_DELIVERY_RECEIPTS_WRITER_H
#define ARCTALLY_DELIVERY_RECEIPTS_WRITER_H

#include "profile/receipts.h"

/* The caller fills in the first group, and zeroes the rest. */
struct receipts_writer {
    const char *gcda_path;
    const struct tally_shape *shape;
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
