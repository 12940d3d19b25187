/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* A leftover is the file in which a run with no spool counted, once that run has ended without
 * delivering everything. This reads what each .gcda still lacks, and delivers that.
 *
 *     struct leftover leftover = {.path = ..., .scratch = ...};
 *     if (leftover_open(&leftover, LEFTOVER_TO_TAKE) == 0)
 *         leftover_deliver(&leftover, ...);
 *     leftover_close(&leftover);
 *
 * Two bytes of the file are locked. Its process holds the first through its mappings, so the lock
 * outlasts every descriptor and ends with the last process that can count there. Whoever takes the
 * file holds the second as well. Functions return 0 or an errno value. Async-signal-safe. */
#ifndef ARCTALLY_LEFTOVER_LEFTOVER_H
#define ARCTALLY_LEFTOVER_LEFTOVER_H

#include "counts/dyn_counts.h"
#include "leftover/gcda_add.h"

enum { LEFTOVER_LOCK_OF_RUN, LEFTOVER_LOCK_OF_TAKER };

/* What one .gcda has yet to get. */
struct leftover_remainder {
    bool is_pending; /* False if it has had all, or if it was deleted since the run began. */
    struct tally counts;
    struct gcda_summary summary;
};

/* The caller fills in the first group, and zeroes the rest. */
struct leftover {
    const char *path;
    struct scratch *scratch; /* Holds all results. */
    unsigned timeout_ms;     /* For the lock of a .gcda. */
    unsigned patience_ms;    /* For another taker. */
    bool only_own; /* EPERM for a file of another user, whose paths could lead anywhere. */
    /* Go on where locks do not tell whether the process lives, if something else does. */
    bool may_lack_locks;

    int fd;
    struct cursor damage;
    struct dyn dyn;
    struct dyn_targets targets;
    struct dyn_counts run; /* The whole run's counts, for each target. */
    const char **paths;    /* Of the targets. */
    struct leftover_remainder *remainders;
    bool has_dropped_counts; /* Some of its .gcda files were deleted. */
    struct journal journal;
    const char *failed_path; /* The first .gcda that leftover_deliver could not write. */
};

enum leftover_purpose { LEFTOVER_TO_READ, LEFTOVER_TO_TAKE };

/* Reads the file, and works out the remainders. The errors that need a word:
 *
 *   ENOENT     someone else has taken it
 *   EBUSY      its process is running
 *   ETIMEDOUT  someone else is taking it
 *   ENOLCK     there is no telling whether its process is running
 *   EBADMSG    it is damaged, and `damage` says where
 *   ENOEXEC    it needs its program, which has been rebuilt; leftover_drop may follow
 *   ENOPKG     it needs its program, which cannot be read
 *
 * A file whose process was killed before it could count has no targets. */
int leftover_open(struct leftover *leftover, enum leftover_purpose purpose);

/* Always safe after leftover_open. */
void leftover_close(struct leftover *leftover);

/* The rest is for a file that was opened to take. */

/* Adds the remainders to the .gcda files, and removes the leftover if all went well. */
int leftover_deliver(struct leftover *leftover,
                     void (*report_damage)(const char *, const struct cursor *, const char *));

/* Removes it undelivered. */
int leftover_drop(struct leftover *leftover);

/* Renames a damaged one, so that nobody meets it again. An earlier one of that name is lost. */
int leftover_set_aside(struct leftover *leftover, const char **new_path);

#endif
