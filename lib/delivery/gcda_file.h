/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A .gcda that a merge reads, or replaces under its lock. */
#ifndef ARCTALLY_DELIVERY_GCDA_FILE_H
#define ARCTALLY_DELIVERY_GCDA_FILE_H

#include "profile/receipts.h"
#include "store/replace.h"

struct gcda_file {
    struct replacement replacement; /* Its path has no symbolic link at the end. */
    bool is_unlocked;
    struct cursor cursor; /* Has the error of a damaged file. */
    bool is_whole;        /* It exists and is sound, and the next two are set. */
    struct gcda gcda;
    struct object stored;
};

static inline bool gcda_file_is_damaged(const struct gcda_file *file)
{
    return file->replacement.contents.size && !file->is_whole;
}

/* Reads it with no lock. One that cannot be read counts as missing. */
void gcda_file_peek(struct gcda_file *file, const char *path, struct scratch *scratch);

/* Calls `step` with the file locked and read. It calls it again if the file was missing and another
 * writer has made it first. Returns an errno value, or what `step` returned. */
int gcda_file_update(const char *path, struct scratch *scratch,
                     int (*step)(struct gcda_file *file, void *context), void *context);

/* The same for a step that does not care what the file held, and so can do without a lock where
 * locks do not work. */
int gcda_file_overwrite(const char *path, struct scratch *scratch,
                        int (*step)(struct gcda_file *file, void *context), void *context);

/* For a step: replaces the file with one that holds this object and these entries of the trailer.
 * Its contents reach the disk before they get the name. Returns 0 or an errno value. */
int gcda_file_commit(struct gcda_file *file, const struct object *object, struct span entries);

#endif
