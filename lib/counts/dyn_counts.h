/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* From an opened .dyn to the counts of each of its objects. Async-signal-safe. */
#ifndef ARCTALLY_COUNTS_DYN_COUNTS_H
#define ARCTALLY_COUNTS_DYN_COUNTS_H

#include "format/dyn.h"

struct dyn_object {
    uint64_t id;
    struct span table_bytes;
    const struct table *table;
    const char *gcda_path;
    struct gcda_summary summary;
    struct span packed; /* Checked, and repaired: see packed.h. */
};

/* The manifest's objects come first, in its order, whether they ran or not. */
struct dyn_counts {
    size_t object_count;
    struct dyn_object *objects;
};

/* `manifest` is null if dyn->build is 0. Errors go to the cursor that opened the file. */
bool dyn_read_counts(struct cursor *cursor, const struct dyn *dyn, const struct manifest *manifest,
                     struct dyn_counts *counts, struct scratch *scratch);

#endif
