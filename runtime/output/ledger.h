/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* What each object of the module has counted, and how much of that has been written or dropped.
 *
 * Counters are only ever read, since threads count on. So a flush writes a difference, and a reset
 * remembers a reading. All of it is async-signal-safe and needs the registry's lock. */
#ifndef ARCTALLY_RUNTIME_OUTPUT_LEDGER_H
#define ARCTALLY_RUNTIME_OUTPUT_LEDGER_H

#include "counts/combine.h"
#include "format/gcda.h"

/* The object's total is now - at_reset + before_reset. No pointer is null. */
struct account {
    uint64_t id;
    struct span table;
    struct tally *now;
    const struct tally *at_reset, *before_reset;
    const struct tally *inherited; /* The part of the total that earlier runs made. */
    const struct tally *flushed;   /* The part of the total that a reset leaves. */
    const struct tally *written;   /* The part that is in files which this process has let go. */
    struct gcda_summary summary_written;

    /* Set by ledger_find_owed. */
    struct tally *owed;
    const struct tally *written_next;
};

/* The plugin's objects come first, in the module's order, then those of stock GCC. */
struct ledger {
    struct scratch scratch;
    struct account *accounts;
    size_t count, own_count;
    int64_t largest_arc; /* Set by ledger_find_owed. */
};

/* Each of these that returns a bool gives false when memory has run out. */

/* Reads the counters. On success, end with ledger_close, which keeps the changes for next time. */
bool ledger_open(struct ledger *ledger);
void ledger_close(struct ledger *ledger);

void account_table(const struct account *account, struct table *table);

/* Works out what to write: repaired, and so that the sum of all that was written is repaired too.
 */
bool ledger_find_owed(struct ledger *ledger);
struct gcda_summary ledger_owed_summary(const struct ledger *ledger, const struct account *account);
bool ledger_owes(const struct ledger *ledger, const struct account *account);

/* What was owed is now in a file. It cannot fail. */
void ledger_mark_written(struct ledger *ledger, struct account *account);

/* For counts that stay in a mapped file: puts the totals beyond the reach of a reset. */
bool ledger_mark_flushed(struct ledger *ledger);

/* What a reader of the mapped shards must add to them to get the total less what was written.
 * `unmapped` is the part of `now` that such a reader cannot see. */
bool ledger_correction(struct ledger *ledger, const struct account *account,
                       const struct tally *unmapped, struct tally *correction);

void ledger_reset(struct ledger *ledger);

/* At the first opening: for each of the plugin's objects, what earlier runs left in the shard. */
void ledger_inherit(struct ledger *ledger, const struct tally *tallies);

/* Whether there has been no flush and no reset. */
bool ledger_is_new(void);

/* For a new ledger: the summary that the plugin's objects have had written. Runs that were
 * inherited are owed, and so count below zero. */
void ledger_start_from(struct gcda_summary written);

/* Starts from nothing, and gives back the memory. */
void ledger_forget(void);

#endif
