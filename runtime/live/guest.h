/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* A forked child that can make no file, for lack of rights or of memory, counts as a guest in the
 * file that it was born with. Whoever delivers that file delivers the guest's counts too.
 *
 * Async-signal-safe; each needs the registry's lock. */
#ifndef ARCTALLY_RUNTIME_LIVE_GUEST_H
#define ARCTALLY_RUNTIME_LIVE_GUEST_H

#include "runtime/live/file.h"

/* For `live` as it was in the parent, after shards_after_fork. False if that file is of no use. */
bool guest_begin(struct live_file *live);

/* For a process that can no longer open its own file, whose first record is still in force. */
void guest_begin_in_own_file(struct live_file *live);

/* Puts the counts so far beyond the reach of a reset. */
void guest_flush(struct live_file *live);
void guest_reset(struct live_file *live);

/* Leaves the counts in the file, and the cells to later guests. */
void guest_end(struct live_file *live);

/* Takes the counts and the run out of the file, to deliver them itself. False if it cannot. */
bool guest_withdraw(struct live_file *live);

/* What a guest brings back into the file after that. */
enum guest_return { RETURN_EMPTY, RETURN_WITH_COUNTS, RETURN_WITH_RUN };

/* False, with nothing changed, if the shards cannot be emptied since a thread is counting. */
bool guest_return(struct live_file *live, enum guest_return what);

#endif
