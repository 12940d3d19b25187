/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A file that is written as a stream under a temporary name, and gets its own only when it is
 * whole and on the disk. Functions return 0 or an errno value. */
#ifndef ARCTALLY_CLI_DRAFT_H
#define ARCTALLY_CLI_DRAFT_H

#include <stdio.h>

/* Start with zeros. */
struct draft {
    FILE *out; /* Its errors are checked by draft_commit. */
    char *path, *temporary;
};

/* Makes missing folders. If `path` is a symbolic link, it is the target that will be replaced. */
int draft_begin(struct draft *draft, const char *path);

/* Keeps the permissions of a file that it replaces. */
int draft_commit(struct draft *draft);

/* Always safe. Removes a draft that was not committed. */
void draft_end(struct draft *draft);

#define DRAFT_SUFFIX ".tmp"

#endif
