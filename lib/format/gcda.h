/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Between the bytes of a .gcda and a table with its tally: GCC 11 and later, both byte orders.
 *
 * To merge into a file: gcda_open, gcda_read_counts, tally_add, then gcda_write with the entries of
 * the old trailer. A function whose ident and checksums are all 0 stands for the empty record that
 * libgcov writes when the function belongs to another object. Async-signal-safe. */
#ifndef ARCTALLY_FORMAT_GCDA_H
#define ARCTALLY_FORMAT_GCDA_H

#include "format/table.h"
#include "format/trailer.h"

static inline bool function_is_left_out(const struct table_function *function)
{
    return !function->ident && !function->lineno_checksum && !function->cfg_checksum;
}

/* A file has 32 bits for each, so they saturate when written. */
struct gcda_summary {
    int64_t runs, sum_max;
};

/* Points into the file's bytes. */
struct gcda {
    struct gcov_header header;
    struct gcda_summary summary;
    size_t summary_offset; /* Of its two numbers, or 0 if there is no summary. */
    uint32_t function_count;
    uint32_t kinds;        /* As in a table. */
    struct cursor records; /* From the first function on. */
    struct trailer trailer;
};

/* Checks the whole file that the cursor covers: every record, and the trailer. */
bool gcda_open(struct cursor *cursor, struct gcda *gcda);

enum gcda_result {
    GCDA_READ,
    GCDA_OTHER_BUILD, /* The file is not of this table's compilation. */
    GCDA_NO_MEMORY,
};

/* Makes `tally` the file's counts, normalised. */
enum gcda_result gcda_read_counts(const struct gcda *gcda, const struct table *table,
                                  struct tally *tally, struct scratch *scratch);

/* Encodes the table that the file itself implies. It has no graphs and no notes. */
void gcda_write_table(struct writer *writer, const struct gcda *gcda, const char *gcda_path);

/* Gives that table the graphs and notes that the file's trailer has. False, with no change, if it
 * has none. If libgcov has replaced the counts since, gcda_read_counts then finds another build. */
bool gcda_adopt_notes(const struct gcda *gcda, struct table *table);

/* Replaces the writer's contents by a whole file, in writer->big_endian's byte order: GCC reads
 * either, and libgcov only the machine's own. Each top-N site keeps its 32 commonest values. */
void gcda_write(struct writer *writer, const struct table *table, const struct tally *tally,
                struct gcda_summary summary, struct span trailer_entries);

#define GCDA_NATIVE_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

/* A quicker gcda_open, for gcda_bump alone: true only if the file's checksums vouch for it. */
bool gcda_glance(struct span file, const struct table *table, struct gcda *gcda);

struct gcda_patch {
    size_t offset;
    uint8_t bytes[8];
};

/* For an object that a run did not touch: two writes, to be made in order, that add `more` to the
 * summary. The file is valid between them. False if the file must be rewritten instead. */
bool gcda_bump(const struct gcda *gcda, const struct table *table, struct gcda_summary more,
               struct gcda_patch patches[2]);

#endif
