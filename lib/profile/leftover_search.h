/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the leftovers that hold counts for the .gcda files of a folder: see leftover/names.h.
 *
 * A leftover lies in the deepest folder that has all of its module's .gcda files, and so may lie
 * above the folder that a user names. */
#ifndef ARCTALLY_PROFILE_LEFTOVER_SEARCH_H
#define ARCTALLY_PROFILE_LEFTOVER_SEARCH_H

#include "cli/words.h"

#include <stdbool.h>

/* The cause of a fault, with the program's path. */
#define LEFTOVER_NEEDS_PROGRAM \
    "its counts cannot be read without %s; put that program back, or delete this file"

/* By its name. */
bool path_is_leftover(const char *path);

/* Adds those that belong to this very folder. */
void leftovers_in(const char *folder, struct words *paths);

/* Adds those of the folders above it that are this user's: nobody has named those folders, and a
 * leftover can lead to any file. They may well be of other programs. */
void leftovers_above(const char *folder, struct words *paths);

/* The path of a .gcda from `folder` on, malloc'ed, or null if it lies elsewhere. */
char *gcda_name_below(const char *gcda_path, const char *folder);

#endif
