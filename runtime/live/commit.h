/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Replaces the live record of a held file, in one step. Until it has had one, readers ignore the
 * shards. Returns 0 or an errno value. Async-signal-safe; it needs the registry's lock. */
#ifndef ARCTALLY_RUNTIME_LIVE_COMMIT_H
#define ARCTALLY_RUNTIME_LIVE_COMMIT_H

#include "runtime/live/file.h"

struct commitment {
    const struct dyn_record *record;
    size_t targets;                    /* An empty journal for so many follows the record. */
    const struct dyn_parking *parking; /* Null but for the last record of a parked file. */
};

int live_commit(struct live_file *live, struct commitment commitment, struct scratch *scratch);

/* Says in the header that a process holds the file, and that it has no live record. */
int live_mark_claimed(struct live_file *live);

#endif
