/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* The .dyn of the spool that this process holds, or is about to make.
 *
 * Functions return 0 or an errno value, and may be called again after EMFILE. Async-signal-safe. */
#ifndef ARCTALLY_RUNTIME_OUTPUT_HOLDING_H
#define ARCTALLY_RUNTIME_OUTPUT_HOLDING_H

#include "format/dyn.h"
#include "runtime/output/parked.h"
#include "store/spool_file.h"

/* The caller fills in the first three members, and zeroes the rest. */
struct holding {
    const char *spool;
    struct identity identity;
    struct scratch scratch; /* Holds all that follows. */

    struct spool_names names;
    bool is_claimed; /* There is a file at names.held. */
    bool is_ready;   /* What follows is set. */
    uint64_t id;
    uint64_t size;
    struct dyn_record earlier; /* Empty if no idle file was found. */

    bool is_parked; /* It was when we claimed it, and then these are set too. */
    struct dyn parked;
    struct span inheritance;
};

/* Sees to the manifest, and claims an idle file if there is one. Call it again before the last
 * write, since the spool may have been removed meanwhile. */
int holding_acquire(struct holding *holding, bool may_be_parked);

/* Makes `record` the whole file, in one step. */
int holding_write(struct holding *holding, const struct dyn_record *record, uint64_t state,
                  struct scratch *scratch);

#endif
