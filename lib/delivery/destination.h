/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a merge finds out about a file that it means to write, before it writes any. */
#ifndef ARCTALLY_DELIVERY_DESTINATION_H
#define ARCTALLY_DELIVERY_DESTINATION_H

#include "cli/input.h"

/* How long a merge waits for the lock of a .gcda. */
enum { DESTINATION_TIMEOUT_MS = 60 * 1000 };

/* Whether it is a regular file that is empty, or starts as one of this kind does. */
bool destination_holds(const char *path, enum input_kind kind);

/* Whether the file is missing, empty or of this kind, and can be replaced. If `root` is not null,
 * it must lie below that folder, symbolic links followed. Says why not. */
bool destination_check(const char *path, enum input_kind kind, const char *root);

/* The absolute path with no link in it that the name has, or will have once it is made. Malloc'ed.
 */
char *destination_resolve(const char *path);

/* Reports a result of store/replace.h or cli/draft.h. Returns whether it is 0. */
bool destination_written(const char *path, int error);

#endif
