/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The names that a coverage report gives to sources, and which sources it shows.
 *
 * A "path" is absolute, and has no links in it. A "name" is relative to the root, so it is the same
 * from any build folder. Texts that are not const are malloc'ed. */
#ifndef ARCTALLY_REPORT_COVERAGE_PATHS_H
#define ARCTALLY_REPORT_COVERAGE_PATHS_H

#include "cli/words.h"

#include <stdbool.h>

/* Start with zeros. */
struct path_options {
    const char *root; /* As it was typed, or null. */
    struct words includes, excludes;
};

/* Also serves for a file that does not exist. */
char *path_canonical(const char *path);

/* Whether it lies where compilers and distributions keep their headers. */
bool path_is_system(const char *path);

/* By its extension: whether it is a file that is given to a compiler, and whether it is that or a
 * header. */
bool path_is_compiled(const char *path);
bool path_is_code(const char *path);

/* The top of the git checkout that holds this folder, or null. */
char *path_checkout(const char *folder);

/* The root that was asked for. Or else the top of the git checkout that holds the current folder
 * and some of the sources, or of the one that holds most of them, or else their common folder. */
char *path_choose_root(const struct path_options *options, const char *const *paths, size_t count);

/* A header outside the root keeps its path. */
char *path_name(const char *root, const char *path);

/* Whether a shell pattern matches the file, or a folder above it. */
bool path_matches(const char *pattern, const char *name, const char *path);

/* Applies --include and --exclude. */
bool path_passes_patterns(const struct path_options *options, const char *root, const char *path);

/* The same, but headers of the system or outside the root need an --include. */
bool path_is_selected(const struct path_options *options, const char *root, const char *path);

#endif
