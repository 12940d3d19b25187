/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which runs a sum has met, so that none goes in twice: as a .dyn under two names, as a copy of
 * one, or again inside a .dpi. Thread-safe. */
#ifndef ARCTALLY_PROFILE_ROSTER_H
#define ARCTALLY_PROFILE_ROSTER_H

#include "profile/contents.h"
#include "profile/index.h"

#include <pthread.h>

/* Start with {.lock = PTHREAD_MUTEX_INITIALIZER}. */
struct roster {
    pthread_mutex_t lock;
    struct sighting *sightings;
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
enum claim roster_claim(struct roster *roster, const struct contents *contents, bool once);

/* Whether a file of this id has been claimed. */
bool roster_has(struct roster *roster, uint64_t id);

/* Forgets the claims. From now on, of several copies, only the fullest that was seen is new. */
void roster_restart(struct roster *roster);

/* Makes the claims so far outlast any restart. */
void roster_keep(struct roster *roster);

/* Leaves it empty, and ready for use. */
void roster_free(struct roster *roster);

#endif
