/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A profile in memory: the summed counts of each object, and a row for each input that went in.
 *
 * Adding is commutative and associative, so threads or MPI ranks can each sum a share and then add
 * their profiles up. After profile_settle, equal sums are equal in every byte. A profile belongs to
 * one thread, and owns all that it points to. load.h fills one from files. */
#ifndef ARCTALLY_PROFILE_PROFILE_H
#define ARCTALLY_PROFILE_PROFILE_H

#include "profile/index.h"
#include "profile/row.h"
#include "profile/sum.h"

/* Start with zeros. */
struct profile {
    /* One path has several objects if the inputs hold several builds of it. */
    struct object *objects;
    size_t object_count;
    struct row *rows;
    size_t row_count;
    struct span label_map; /* For dpi_write alone: see labels/map_file.h. It is borrowed. */

    struct index by_path;
    struct sum_memory memory;
};

/* These copy what they need. */
void profile_add_object(struct profile *profile, const struct object *object);
void profile_add_row(struct profile *profile, const struct row *row);
void profile_add(struct profile *profile, const struct profile *other);

/* The object with the same path and build, or null. */
const struct object *profile_find(const struct profile *profile, const struct object *like);

/* Of the builds at that object's path, the one that was compiled last, or null. */
const struct object *profile_newest(const struct profile *profile, const struct object *like);

bool profile_mixes_builds(const struct profile *profile);

/* Adds what tells one build from another, and no counts. */
void profile_add_build(struct profile *builds, const struct object *object);
void profile_add_builds(struct profile *builds, const struct profile *other);

/* Leaves a settled profile with the newest build at each path. Returns a path that had several, or
 * null. */
const char *profile_drop_older_builds(struct profile *profile);

/* Call it before reading any counts; if any is then changed, add no more.
 *
 * Sorts objects by path and rows by identity. An object from a tree of .gcda files, which has a
 * relative path, joins the one object of the same build whose full path ends that way. */
void profile_settle(struct profile *profile);

void profile_free(struct profile *profile);

#endif
