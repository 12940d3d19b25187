/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the manifest that a .dyn needs in the spool around it, and remembers it for the next. */
#ifndef ARCTALLY_PROFILE_BUILDS_H
#define ARCTALLY_PROFILE_BUILDS_H

#include "cli/fault.h"
#include "format/manifest.h"
#include "profile/index.h"
#include "profile/object.h"

#include <sys/stat.h>

struct build {
    struct manifest manifest;
    struct object *objects; /* One for each table, with no counts. */

    struct span bytes;
    struct stat checked; /* The last file that was seen to hold those bytes. */
};

/* Start with zeros. It belongs to one thread. */
struct builds {
    struct build *items;
    size_t count, bytes;
    struct index by_id;
    struct scratch memory;
};

/* The build lasts until the next call. Null on a fault. */
const struct build *builds_find(struct builds *builds, const char *dyn_path, uint64_t id,
                                struct scratch *scratch, struct fault *fault);

void builds_free(struct builds *builds);

#endif
