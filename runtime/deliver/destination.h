/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Where a run's counts end up: in the .gcda files (direct.h), or in a spool (spool.h).
 *
 * Each kind has a structure that begins with this one. Its calls are async-signal-safe, need the
 * registry's lock and about 16 KB of stack, and send failures to the log. Counts that could not be
 * written are kept for the next flush. */
#ifndef ARCTALLY_RUNTIME_DELIVER_DESTINATION_H
#define ARCTALLY_RUNTIME_DELIVER_DESTINATION_H

#include "runtime/deliver/run.h"

enum opening {
    OPEN_AT_START,
    OPEN_AFTER_FORK,
    OPEN_OR_BE_GUEST, /* After a fork too, where a failure loses nothing: see live/guest.h. */
    OPEN_AGAIN,       /* The process lives on after its last flush, and the ledger has a reading. */
};

struct destination {
    const struct destination_calls *calls;
    struct run *run;
    struct scratch scratch; /* For what belongs to the present live file. */
};

struct destination_calls {
    /* Gets a live file, and maps the shards from it. If it cannot, they stay in memory. */
    void (*open)(struct destination *destination, enum opening opening);

    /* Writes what was counted since the last flush. It may be repeated, whatever the cause was. If
     * that is an ending, it lets go of the live file where it can. */
    void (*flush)(struct destination *destination, const struct flush_cause *cause);

    /* Brings the live file's record into line with the ledger, and says there that the run goes on.
     */
    void (*update)(struct destination *destination);

    /* Root is about to become this user, who must be able to write what libgcov could. Or null. */
    void (*give_to_user)(struct destination *destination, uid_t user);

    /* Closes the counts so far, for a new label or for a reset. Null if labels are not kept. */
    void (*cut)(struct destination *destination, enum cut_cause cause);
};

#endif
