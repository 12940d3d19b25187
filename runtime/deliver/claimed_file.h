/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* The .dyn of the spool that this process holds, or is about to make.
 *
 * Functions return 0 or an errno value, and may be called again after EMFILE. Async-signal-safe. */
#ifndef ARCTALLY_RUNTIME_DELIVER_CLAIMED_FILE_H
#define ARCTALLY_RUNTIME_DELIVER_CLAIMED_FILE_H

#include "runtime/deliver/run.h"
#include "store/spool_file.h"

/* The caller fills in the first group, and zeroes the rest. */
struct claimed_file {
    struct run *run;
    const char *spool;
    struct scratch *scratch; /* Holds all that follows. */

    /* Tells this spool from a copy of it, by its manifest's inode and time of change. If programs
     * went on with the same file in both, no merge could tell what the two have in common. */
    uint64_t copy;
    struct spool_names names;
    bool exists;   /* There is a file at names.held. */
    bool is_ready; /* What follows is set. */
    uint64_t id;
    uint64_t size;
    struct dyn_record earlier; /* Empty if no idle file was found. */

    bool was_parked; /* Then this is set too, and its seal has yet to be checked. */
    struct dyn parked;
};

/* Sees to the manifest, and claims an idle file if there is one. Call it again before each write,
 * since the spool may have been removed meanwhile. */
int claimed_file_acquire(struct claimed_file *file, bool may_be_parked);

void claimed_file_report_damage(const struct claimed_file *file);

/* Makes `record` the whole file, in one step. */
int claimed_file_write(struct claimed_file *file, const struct dyn_record *record, uint64_t state,
                       struct scratch *scratch);

#endif
