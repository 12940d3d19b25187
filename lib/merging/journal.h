/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Makes the many renames of a merge in place into one step, whenever it is killed.
 *
 * In HOME/.merge, under its lock:
 *
 *   1. `receipts.next` appears, and then `journal`, a .dpi of all that is to be added.
 *   2. Each .gcda takes its counts, and the journal's checksum as a mark.
 *   3. `receipts.next` becomes `receipts`.
 *   4. The marks are taken out, and `journal` is removed.
 *
 * Whoever takes the lock next tells from these files where to go on. Failures get a message. */
#ifndef ARCTALLY_MERGING_JOURNAL_H
#define ARCTALLY_MERGING_JOURNAL_H

#include "merging/options.h"
#include "profile/profile.h"

struct journal {
    const struct options *options;
    char *folder, *lock_path, *path, *next_receipts, *receipts;
    int lock;
};

/* Waits for any other merge from this home, and finishes one that was interrupted. Whatever the
 * result, end with journal_close. */
bool journal_open(struct journal *journal, const char *home, const struct options *options);

/* Steps 1 to 4, once the caller has written journal->next_receipts. */
bool journal_deliver(struct journal *journal, const struct profile *profile);

/* Leaves no trace if nothing was ever delivered. */
void journal_close(struct journal *journal);

#endif
