/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Adds one object's counts to its .gcda, for a run's own flush and for the taking of a leftover.
 *
 * Async-signal-safe. */
#ifndef ARCTALLY_LEFTOVER_GCDA_ADD_H
#define ARCTALLY_LEFTOVER_GCDA_ADD_H

#include "leftover/journal.h"

/* What one delivery's additions share. Nothing of theirs stays in the scratch. */
struct gcda_adder {
    struct scratch *scratch;
    unsigned
        timeout_ms; /* Falls to 0 after one has passed, or the wait would repeat for each file. */
    struct journal *journal; /* Or null. */
    enum delivery_stage stage;
    int64_t largest_arc; /* Of the run: the sum_max of a file that starts with it. */
    /* A file of another build is replaced only if it was last written before this time. */
    int64_t replaces_before;
    /* Told of a damaged file, which has been moved to `new_path`, or overwritten if that is null.
     */
    void (*report_damage)(const char *path, const struct cursor *damage, const char *new_path);
    bool is_only_thread; /* These two are as in replace.h. */
    struct replace_experience known;
};

enum addition_outcome {
    ADDITION_MADE,
    ADDITION_POSTPONED,      /* There was too little to be worth a write. */
    ADDITION_REPLACED_BUILD, /* The file held runs of another build, which are gone. */
    ADDITION_OUTDATED,       /* The file is of a later build, and was left alone. */
};

struct addition {
    size_t target; /* In the journal. */
    const char *path;
    const struct table *table;
    const struct tally *counts;
    struct gcda_summary summary;
    enum addition_outcome outcome; /* Set on success. */
};

/* Returns 0 or an errno value, as replace.h does. */
int gcda_add(struct gcda_adder *adder, struct addition *addition);

/* The time in nanoseconds, with random low bits. So the least epoch in a tree of .gcda files stays
 * the same while the tree gains files. */
uint64_t gcda_new_epoch(void);

/* A time by which the file of this epoch had been made. */
int64_t gcda_epoch_time(uint64_t epoch);

/* Writes a whole .gcda in this machine's byte order, with an epoch if `entries` has none. */
int gcda_commit(struct replacement *file, const struct table *table, const struct tally *tally,
                struct gcda_summary summary, struct span entries);

#endif
