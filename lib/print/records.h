/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The functions and counters of a .gcda or of an object, as one sequence for both printers. */
#ifndef ARCTALLY_PRINT_RECORDS_H
#define ARCTALLY_PRINT_RECORDS_H

#include "notes/notes.h"
#include "profile/object.h"

struct record {
    uint32_t tag;
    size_t offset, size; /* As in a .gcda: the place of the tag, and the bytes that follow. */

    struct gcda_summary summary;                   /* TAG_SUMMARY */
    uint32_t ident, lineno_checksum, cfg_checksum; /* TAG_FUNCTION, unless its size is 0 */
    const char *name, *file;                       /* The same. Null if they are not known. */
    uint32_t line;

    /* TAG_COUNTERS. A top-N site is its total, a number n, and n pairs of value and count. */
    unsigned kind;
    size_t count;
    int64_t *counters; /* Null if the record says that all are zero. The reader may change them. */
};

struct records {
    struct gcov_header header;
    struct scratch scratch;
    struct scratch_mark kept;

    struct cursor cursor;

    struct object object; /* With no path if a .gcda is read. */
    struct notebook notebook;
    struct table_walk walk;
    uint32_t kinds_left; /* Of the current function. */
    size_t offset;
};

/* False if not even the header can be read. */
bool records_of_gcda(struct records *records, struct span file);
void records_of_object(struct records *records, const struct object *object);

/* False at the end, and at a record that is not well formed. Each call ends the last record's life.
 */
bool records_next(struct records *records, struct record *record);

void records_close(struct records *records);

/* GCC's name for a counter_kind. */
const char *records_kind_name(unsigned kind);

#endif
