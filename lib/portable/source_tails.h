/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Names each source by as little of its path as tells it from the others, so that the names are
 * the same in every checkout. Most sources need only their base name. */
#ifndef ARCTALLY_PORTABLE_SOURCE_TAILS_H
#define ARCTALLY_PORTABLE_SOURCE_TAILS_H

#include <stddef.h>

/* Moves each pointer on to the start of its tail. The paths are absolute and resolved, and equal
 * ones get equal tails. A tail never reaches into the folder that holds all sources of its name. */
void source_tails(const char **paths, size_t count);

#endif
