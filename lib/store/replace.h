/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Reads a file and replaces it, as one step among other writers and whole to every reader.
 *
 *     struct replacement file = {.path = ..., .scratch = ..., .timeout_ms = ...};
 *     do {
 *         error = replace_begin(&file);
 *         if (!error)
 *             error = replace_commit(&file, something made from file.contents);
 *         replace_end(&file);
 *     } while (error == EEXIST);
 *
 * Functions return 0 or an errno value; ETIMEDOUT and ENOLCK are as in lock.h, and EINVAL means
 * that the name is not a regular file's. After a failure or a kill the file is as it was. The new
 * contents are written to PATH.tmp, and what a killed writer left there is removed by the next.
 * Async-signal-safe. */
#ifndef ARCTALLY_STORE_REPLACE_H
#define ARCTALLY_STORE_REPLACE_H

#include "store/file.h"

struct replacement {
    const char *path; /* replace_begin makes a symbolic link's name that of its target. */
    struct scratch *scratch;
    unsigned timeout_ms;
    bool durable; /* The contents reach the disk before they get the name. */

    struct span contents; /* Empty if there is no file yet. */
    int fd;               /* Open for writing and locked; negative if there is no file yet. */
    struct stat status;
    int64_t deadline;
};

int replace_begin(struct replacement *file);

/* Makes missing folders, and keeps the old file's permissions. EEXIST means that there was no file,
 * and another writer has made one since. */
int replace_commit(struct replacement *file, struct span contents);

/* Renames the file to PATH.damaged, or PATH.damaged.2 and so on, and goes on as if there had been
 * none. The name it got goes to `new_path`. */
int replace_set_aside(struct replacement *file, const char **new_path);

/* Always safe after replace_begin. */
void replace_end(struct replacement *file);

#endif
