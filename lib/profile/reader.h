/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads profiles of any kind, one after another, in memory that it reuses. */
#ifndef ARCTALLY_PROFILE_READER_H
#define ARCTALLY_PROFILE_READER_H

#include "profile/builds.h"
#include "profile/contents.h"

/* Start with zeros. It belongs to one thread. */
struct reader {
    struct scratch scratch; /* Holds the last contents. The caller may use it until the next. */
    size_t last_size;
    struct builds builds;
};

/* Checks and decodes a file. `name` becomes the path of a .gcda's object. `bytes`, unless empty,
 * stands for what the file holds. A .gcno is only checked, and has no objects.
 *
 * After a fault the contents are what could be read. They last until the next call. */
bool reader_read(struct reader *reader, const char *path, const char *name, struct span bytes,
                 struct contents *contents, struct fault *fault);

/* The id in a .dyn's header, unchecked, or 0. */
uint64_t reader_peek_id(const char *path);

void reader_free(struct reader *reader);

#endif
