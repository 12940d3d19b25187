/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* The table of an object: all that is known about it at compile time, with no pointers.
 *
 * It says what the object's .gcda must hold, and for each function may carry GCC's flow graph
 * (graph.h) and its names and lines (notes/notes.h). The plugin puts one in each object; files
 * store the same bytes. An object that stock GCC compiled gets a table with neither graphs nor
 * notes.
 *
 * Decoded structures point into the table's bytes. Async-signal-safe. */
#ifndef ARCTALLY_FORMAT_TABLE_H
#define ARCTALLY_FORMAT_TABLE_H

#include "base/writer.h"
#include "format/tally.h"

struct table {
    uint32_t gcov_version, stamp, checksum; /* The header of the .gcda. */
    uint32_t kinds;                         /* A bit for each counter_kind that the .gcda lists. */
    const char *gcda_path;                  /* As compiled in: before GCOV_PREFIX, %p and %q. */
    const char *directory;                  /* Of the compiler; relative sources start here. */
    /* Of the code in its sources, since an edit may leave all of GCC's checksums as they were. It
     * is 0 unless the plugin compiled the object for coverage alone. */
    uint64_t source_checksum;
    uint32_t function_count;
    struct tally_shape shape;
    struct span functions;
    struct span notebook; /* Encoded by notes/notes.h, or empty. */
};

struct table_function {
    uint32_t number; /* Among the table's functions, from 0. */
    uint32_t ident, lineno_checksum, cfg_checksum;
    uint32_t first[COUNTER_KINDS]; /* Its first word of each kind in the tally. */
    uint32_t words[COUNTER_KINDS]; /* How many; TOPN_WORDS for each top-N site. */
    struct span graph;             /* May be empty. */
};

/* Whether two values of source_checksum show that a source was edited between them. */
static inline bool source_checksums_differ(uint64_t a, uint64_t b)
{
    return a && b && a != b;
}

/* Reads the head of the table that fills the rest of the cursor, in constant time. */
bool table_read(struct cursor *cursor, struct table *table);

/* Checks that the functions are well formed and fill the shape exactly. For tables from files. */
bool table_check(struct cursor *cursor, const struct table *table);

/* for (struct table_walk walk = table_walk(table); table_next(&walk);) use(&walk.function);
 * On damage the walk ends early with walk.cursor.error set; it never leads outside the shape. */
struct table_walk {
    const struct table *table;
    struct cursor cursor;
    uint32_t done;
    struct table_function function;
};

struct table_walk table_walk(const struct table *table);
bool table_next(struct table_walk *walk);

/* Encodes table->function_count functions. The shape, `table->functions` and each `number` and
 * `first` follow from the rest, and are not read. */
void table_write(struct writer *writer, const struct table *table,
                 const struct table_function *functions);

#endif
