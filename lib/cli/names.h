/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Paths as text. Nothing here looks at a file system. Results that are not const are malloc'ed. */
#ifndef ARCTALLY_CLI_NAMES_H
#define ARCTALLY_CLI_NAMES_H

#include <stdbool.h>

bool name_ends_with(const char *name, const char *suffix);

/* What follows the prefix, or null if the text is null or does not start with it. */
const char *name_after(const char *text, const char *prefix);

/* Whether `tail` is the path's last components, or all of them. */
bool name_has_tail(const char *path, const char *tail);

/* Whether a shell pattern matches any such tail. The flags are those of fnmatch. */
bool name_matches_tail(const char *pattern, const char *path, int flags);

/* What follows the last slash, and what precedes it, or ".". */
const char *name_base(const char *path);
char *name_folder(const char *path);

char *name_join(const char *folder, const char *name);

/* The rest of a path that is `folder` or lies below it, with no leading slash; else null. */
const char *name_below(const char *path, const char *folder);

/* Under -fprofile-dir, GCC packs an object's path into one name, with "#" for "/" and "^" for "..".
 * The first gives that name. The second gives the packed path if the base name has one, and else a
 * copy of the path. */
char *name_mangle(const char *path);
char *name_unmangle(const char *path);

/* Drops ".", and repeated and trailing slashes, in place. The path still names the same file. */
void name_tidy(char *path);

/* Also cancels each ".." against the component before it, or against the root. False if a relative
 * path climbs above its start. */
bool name_resolve(char *path);

#endif
