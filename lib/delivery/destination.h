/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The places that a merge writes to: whether it may, and how their names get onto the disk. */
#ifndef ARCTALLY_DELIVERY_DESTINATION_H
#define ARCTALLY_DELIVERY_DESTINATION_H

#include "cli/input.h"
#include "cli/words.h"
#include "profile/index.h"

/* How long a merge waits for the lock of a .gcda. */
enum { DESTINATION_TIMEOUT_MS = 60 * 1000 };

/* Writing threads mostly wait for the disk, which can serve several of them with one commit. */
enum { WRITING_THREADS = 8 };

/* Whether it is a regular file that is empty, or starts as one of this kind does. */
bool destination_holds(const char *path, enum input_kind kind);

/* Null if the file is missing, empty or of this kind, and can be replaced; else a malloc'ed
 * message. If `root` is not null, the file must lie below that folder, symbolic links followed. */
char *destination_find_obstacle(const char *path, enum input_kind kind, const char *root);

/* Prints and frees such a message. Returns whether there was none. */
bool destination_is_clear(char *obstacle);

/* The absolute path, free of links, that the name has or will have once it is made. Malloc'ed. */
char *destination_resolve(const char *path);

/* A malloc'ed message about an errno value from store/replace.h. */
char *destination_describe(const char *path, int error);

/* Prints that message, unless the error is 0. Returns whether it is. */
bool destination_written(const char *path, int error);

/* Waits until a file's name is on the disk. Returns 0 or an errno value. */
int destination_sync_name(const char *path);

/* The folders whose entries change when some files are written. Start with zeros. */
struct folder_set {
    struct words names;
    struct index by_name;
};

/* Call it before the file is written, so that it sees which folders above it have to be made. */
void folder_set_add(struct folder_set *folders, const char *file);

/* Waits until their entries are on the disk. False, after a message, if that fails. */
bool folder_set_sync(const struct folder_set *folders);

void folder_set_free(struct folder_set *folders);

#endif
