/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* What each object of the module has counted, and how much of that has been written or dropped.
 *
 * Counters are only ever read, since threads count on. So a flush writes a difference, and a reset
 * remembers a reading. Each begins by entering a new reading:
 *
 *     struct account *accounts = an array in ledger_spare(ledger), with their first three members;
 *     ledger_enter(ledger, accounts, count, own_count);
 *
 * A function that returns a bool gives false when memory has run out, unless it asks a question.
 * Async-signal-safe. */
#ifndef ARCTALLY_RUNTIME_LEDGER_LEDGER_H
#define ARCTALLY_RUNTIME_LEDGER_LEDGER_H

#include "counts/combine.h"
#include "format/gcda.h"

/* One object's books. Its total is now - at_reset + before_reset. No pointer is null. */
struct account {
    uint64_t id;
    struct span table;
    struct tally *now;

    const struct tally *at_reset, *before_reset;
    const struct tally *inherited; /* The part of the total that earlier runs made. */
    const struct tally *flushed;   /* The part of the total that a reset leaves. */
    const struct tally *written;   /* The part that is in files which this process has let go. */
    struct gcda_summary summary_written;

    /* Set by ledger_find_unwritten: what a flush is to write, and what `written` will then be. */
    const struct tally *unwritten, *written_next;
};

/* The plugin's objects come first, in the module's order, then those of stock GCC. */
struct ledger {
    struct account *accounts; /* Null before the first reading. */
    size_t count, own_count;
    int64_t largest_arc;               /* Set by ledger_find_unwritten. */
    struct gcda_summary first_summary; /* What ledger_restart was given. */
    struct scratch scratch;            /* Holds the accounts, and whatever is made from them. */
    struct scratch spare;              /* For the next reading. */
};

/* Forgets all accounts, and keeps the memory. `written` is the summary that the plugin's objects
 * are taken to have had. Runs that were inherited are still to be written, and so count below zero.
 */
void ledger_restart(struct ledger *ledger, struct gcda_summary written);

/* Gives back the memory as well. */
void ledger_release(struct ledger *ledger);

/* The spare scratch, emptied. Until the next reading it is free for any use. */
struct scratch *ledger_spare(struct ledger *ledger);

/* Objects keep their places from one reading to the next, and new ones come last. After a failure
 * the ledger is as it was. */
bool ledger_enter(struct ledger *ledger, struct account *accounts, size_t count, size_t own_count);

/* After the first reading: for each of the plugin's objects, what earlier runs left in the shard.
 */
void ledger_inherit(struct ledger *ledger, const struct tally *tallies);

void account_table(const struct account *account, struct table *table);

/* Works out what to write: repaired, and so that the sum of all that was written is repaired too.
 */
bool ledger_find_unwritten(struct ledger *ledger);
struct gcda_summary ledger_unwritten_summary(const struct ledger *ledger,
                                             const struct account *account);
bool ledger_has_unwritten(const struct ledger *ledger, const struct account *account);

/* What was unwritten is now in a file. */
void ledger_mark_written(struct ledger *ledger, struct account *account);

/* For counts that stay in a mapped file: puts the totals beyond the reach of a reset. */
bool ledger_mark_flushed(struct ledger *ledger);

/* Drops what has been counted since the last flush. */
void ledger_reset(struct ledger *ledger);

/* What a reader of the mapped shards must add to them to get the total less `deducted`, which may
 * be null. `unmapped` is the part of `now` that such a reader cannot see. */
bool ledger_correction(struct ledger *ledger, const struct account *account,
                       const struct tally *unmapped, const struct tally *deducted,
                       struct tally *correction);

#endif
