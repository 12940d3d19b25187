/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Keeps a run from going into a sum twice: as a .dyn under two names, as a copy of one, or again
 * inside a .dpi or a compacted .dyn.
 *
 *     do {
 *         for each file: if (seen_runs_claim(&seen, &contents)) add it;
 *     } while (seen_runs_choose(&seen, &conflict));
 *
 * The first reading takes files as they come. It is usually right, and then it is the only one. */
#ifndef ARCTALLY_PROFILE_SEEN_RUNS_H
#define ARCTALLY_PROFILE_SEEN_RUNS_H

#include "profile/contents.h"
#include "profile/index.h"

#include <pthread.h>

struct seen_runs {
    pthread_mutex_t lock;
    struct seen_file *files;
    size_t count;
    struct index by_id;
    struct scratch memory;
    bool keeps_overlaps; /* Only copies of one file are left out. The caller may set it. */
    char *conflict;      /* The first reason, in this reading, why no choice can be right. */
    /* For the .gcda files: the runs of the added files, and the epochs of the trees in those. */
    bool is_indexed;
    struct index by_run, by_epoch;
};

struct seen_runs seen_runs_start(void);

/* Whether a .dyn or .dpi is to be added. `was_found` means that a search met it, and nobody named
 * it. Thread-safe. */
bool seen_runs_claim(struct seen_runs *seen, const struct contents *contents, bool was_found);

/* These four are for the .gcda files, which come after all claims. Thread-safe. */

/* The added version of a run, or null. `path` then becomes that of its file. */
const struct run *seen_runs_find(struct seen_runs *seen, uint64_t id, const char **path);

/* Whether any run has been added. */
bool seen_runs_has_any(struct seen_runs *seen);

/* A .dpi that was made from the .gcda of this epoch repeats that file. */
void seen_runs_note_epoch(struct seen_runs *seen, int64_t epoch, const char *gcda_path);

/* Takes over a malloc'ed message. */
void seen_runs_note_conflict(struct seen_runs *seen, char *message);

/* Whether a file of this id has been added in this reading. Thread-safe. */
bool seen_runs_has(struct seen_runs *seen, uint64_t id);

/* Decides which files belong in the sum. Returns true if others were added, so that the inputs must
 * be read again. If no choice is right, `conflict` becomes a malloc'ed message that names files. */
bool seen_runs_choose(struct seen_runs *seen, char **conflict);

/* Begins a reading. It forgets what was added, and keeps what was chosen. */
void seen_runs_restart(struct seen_runs *seen);

/* Leaves it as seen_runs_start made it. */
void seen_runs_free(struct seen_runs *seen);

#endif
