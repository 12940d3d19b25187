/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Hands out the files that a command's operands stand for, one at a time, to any number of threads.
 *
 * A file operand is handed out whatever its name. A folder is searched to any depth, in the order
 * of strcmp, for names with the given endings. Links to files count, and links to folders do not.
 * Only the folders on the way to the current file are in memory. */
#ifndef ARCTALLY_CLI_WALK_H
#define ARCTALLY_CLI_WALK_H

#include "cli/operands.h"

struct walk_entry {
    char *path; /* The caller frees it. */
    const char
        *name; /* The end of `path`: below the operand, or the base name of a file operand. */
    const struct operand *operand;
    bool in_folder;
    int error; /* Not 0: `path` is a folder that could not be listed. */
};

/* `suffixes` ends with null. `leave_out`, if not null, is a file or folder that searches pass by.
 * All must outlive the walk. */
struct walk *walk_open(const struct operands *operands, const char *const *suffixes,
                       const char *leave_out);

bool walk_next(struct walk *walk, struct walk_entry *entry);

/* Whether it is no fault if the file is gone: a process renames a .dyn when it starts and ends. */
bool walk_may_vanish(const struct walk_entry *entry);

/* Warns, in one line, of links to folders outside the operands that were not followed. */
void walk_warn_of_links(const struct walk *walk);

void walk_close(struct walk *walk);

#endif
