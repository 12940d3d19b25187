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
 * contents are written to a temporary file, PATH.tmp, and what a killed writer left there is
 * removed by the next. Async-signal-safe. */
#ifndef ARCTALLY_STORE_REPLACE_H
#define ARCTALLY_STORE_REPLACE_H

#include "store/file.h"

/* The moments of a commit at which a journal must be written. */
enum replace_step {
    REPLACE_WILL_RENAME,    /* The temporary file is complete. */
    REPLACE_WILL_OVERWRITE, /* The file is about to be written in place. */
    REPLACE_HAS_OVERWRITTEN,
    REPLACE_HAS_FAILED, /* The rename has, and the temporary file is about to be removed. */
};

/* What replace_begin has learnt. Passing it on to the next file saves system calls. */
struct replace_experience {
    dev_t sound_device; /* Locks have effect there. */
    bool has_met_other_owner;
};

struct replacement {
    const char *path; /* replace_begin makes a symbolic link's name that of its target. */
    struct scratch *scratch;
    unsigned timeout_ms;

    /* These are optional. */
    bool durable; /* The contents reach the disk before they get the name. */
    /* Where the folder allows no rename, write the file in place. Its lock keeps other writers out,
     * but a reader or a kill may meet it half written. */
    bool may_overwrite;
    /* A temporary file in the same folder whose name is the caller's alone, and so needs no lock.
     */
    const char *own_temporary;
    /* The caller does without replace_begin and its lock, and has set `fd` to -1, `own_temporary`,
     * and `status` if there is an old file. The last to commit wins. */
    bool is_unlocked;
    /* An error from a WILL step stops the commit. */
    int (*observe)(void *observer, enum replace_step step, struct span contents);
    void *observer;
    /* No other thread can fork meanwhile, so closing the file is enough to unlock it. */
    bool is_only_thread;
    struct replace_experience known;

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

/* Whether this error says that the folder allows no rename, though the file may be writable. */
bool replace_is_forbidden(int error);

/* Always safe after replace_begin. */
void replace_end(struct replacement *file);

#endif
