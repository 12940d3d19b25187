/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which runs a sum has met, so that none goes in twice: as a .dyn under two names, as a copy of
 * one, or again inside a .dpi. Thread-safe. */
#ifndef ARCTALLY_PROFILE_SEEN_RUNS_H
#define ARCTALLY_PROFILE_SEEN_RUNS_H

#include "profile/contents.h"
#include "profile/index.h"

#include <pthread.h>

/* Start with {.lock = PTHREAD_MUTEX_INITIALIZER}. */
struct seen_runs {
    pthread_mutex_t lock;
    struct seen_file *seen_files;
    size_t count;
    struct index by_id;
    bool missed_fuller; /* A copy that came second held more than the one that went in. */
};

enum claim {
    CLAIM_NEW,
    CLAIM_COPY,    /* It must be left out. */
    CLAIM_OVERLAP, /* A .dpi with both new runs and known ones. */
};

/* A .dpi is a copy of .dyn files only if they were claimed before it. `once` says that two .dpi
 * files of the same bytes are one, even if their runs have no identity. */
enum claim seen_runs_claim(struct seen_runs *seen, const struct contents *contents, bool once);

/* Whether a file of this id has been claimed. */
bool seen_runs_has(struct seen_runs *seen, uint64_t id);

/* Forgets the claims. From now on, of several copies, only the fullest that was seen is new. */
void seen_runs_restart(struct seen_runs *seen);

/* Makes the claims so far outlast any restart. */
void seen_runs_keep(struct seen_runs *seen);

/* Leaves it empty, and ready for use. */
void seen_runs_free(struct seen_runs *seen);

#endif
