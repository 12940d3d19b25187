/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Writes the live file of a run with no spool, which is a leftover if the run ends without
 * delivering it: see leftover/leftover.h.
 *
 * Functions return 0 or an errno value. Async-signal-safe; each needs the registry's lock. */
#ifndef ARCTALLY_RUNTIME_DELIVER_LEFTOVER_FILE_H
#define ARCTALLY_RUNTIME_DELIVER_LEFTOVER_FILE_H

#include "runtime/deliver/targets.h"

struct leftover_file {
    struct run *run;
    struct live_file *live;
    bool is_locked; /* Set by leftover_file_create. */
};

/* Makes the file with the module's tables in it, and has `live` hold it. Call it within
 * run_despite_limits. */
int leftover_file_create(struct leftover_file *file, const struct targets *targets,
                         struct scratch *scratch);

/* Writes the record that tells a taker the rest. If the ledger has had a reading, the record says
 * what is written, and what will be once the flush that is under way has succeeded. */
int leftover_file_commit(struct leftover_file *file, const struct targets *targets,
                         enum ending ending, int detail, struct scratch *scratch);

/* Removes the file if it still has its name, and lets go of it. */
void leftover_file_discard(struct leftover_file *file, struct scratch *scratch);

/* Puts the ledger's unwritten counts into a new leftover that is at once free to take, and marks it
 * written. `path` gets the file's name. */
int leftover_file_hand_over(struct run *run, const struct targets *targets,
                            const struct flush_cause *cause, const char **path);

#endif
