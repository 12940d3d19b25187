/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* The manifest that a leftover carries, so that it outlives the program that left it.
 *
 * Every run writes one, so it must be cheap. The tables and layouts follow the finished record as
 * one block, copied from the module's memory as they lie; the record has an index of that block.
 * Async-signal-safe. */
#ifndef ARCTALLY_FORMAT_DYN_TABLES_H
#define ARCTALLY_FORMAT_DYN_TABLES_H

#include "format/dyn.h"

/* Writes the index, and returns the block: the memory that holds all tables and layouts. */
struct span dyn_tables_write(struct writer *index, const struct manifest *manifest);

/* For a file with `dyn->finished.tables`. Errors go to the cursor that opened it. */
bool dyn_tables_read(struct cursor *cursor, const struct dyn *dyn, struct manifest *manifest,
                     struct scratch *scratch);

#endif
