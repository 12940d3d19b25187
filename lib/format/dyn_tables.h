/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* The manifest that a leftover carries.
 *
 * Every run writes one, so it must be cheap. The tables and layouts are one block, as they lie in
 * the module's memory, and the finished record has an index of it. The block follows that record,
 * or else is left in the module's own file. Async-signal-safe. */
#ifndef ARCTALLY_FORMAT_DYN_TABLES_H
#define ARCTALLY_FORMAT_DYN_TABLES_H

#include "format/dyn.h"

/* Writes the index, and returns the block: the memory that holds all tables and layouts. */
struct span dyn_tables_write(struct writer *index, const struct manifest *manifest);

/* Where the block lies. */
struct dyn_tables_place {
    const char *path; /* Null for the leftover itself. Otherwise as a target's path. */
    uint64_t offset, size;
};

/* Appends to the index, for a block that is in another file. */
void dyn_tables_write_place(struct writer *index, struct dyn_tables_place place);

/* These are for a file with `dyn->finished.tables`. Errors go to the cursor that opened it. */
bool dyn_tables_find(struct cursor *cursor, const struct dyn *dyn, struct dyn_tables_place *place);
bool dyn_tables_read(struct cursor *cursor, const struct dyn *dyn, struct span block,
                     struct manifest *manifest, struct scratch *scratch);

#endif
