/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the .gcno of an object whose table has no names and lines. */
#ifndef ARCTALLY_REPORT_GCNO_SEARCH_H
#define ARCTALLY_REPORT_GCNO_SEARCH_H

#include "cli/words.h"
#include "profile/outline.h"

/* The files that may be the object's .gcno, the likeliest first: those below the `folders`, those
 * beside the places where its .gcda was `found`, and the one where the compiler put it. */
struct words gcno_candidates(const char *gcda_path, const struct words *folders,
                             const struct words *found);

/* Reads a .gcno into the scratch. `modified` gets its time, in milliseconds since 1970. */
bool gcno_load(const char *path, struct outline *outline, int64_t *modified,
               struct scratch *scratch, struct fault *fault);

/* The stamp of its compilation, or 0 if it cannot be read. */
uint32_t gcno_stamp(const char *path);

#endif
