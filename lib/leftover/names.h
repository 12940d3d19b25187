/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Where leftovers lie, and how to find them without listing a build folder.
 *
 *   FOLDER/arctally-KEY.dyn              a run's counters
 *   FOLDER/arctally-KEY.runs/TOKEN.dyn   the same, when another run had that name
 *
 * A leftover belongs to FOLDER, the deepest that holds all of its module's .gcda files. KEY stands
 * for the user and the module's first object, and so outlasts a rebuild. Folders' names end in a
 * slash. Results are null when memory has run out. Async-signal-safe. */
#ifndef ARCTALLY_LEFTOVER_NAMES_H
#define ARCTALLY_LEFTOVER_NAMES_H

#include "base/scratch.h"

#include <stdint.h>

struct leftover_names {
    const char *folder;
    const char *first;    /* arctally-KEY.dyn */
    const char *overflow; /* arctally-KEY.runs/ */
};

bool leftover_name_files(struct leftover_names *names, const char *folder, uint64_t key,
                         struct scratch *scratch);

const char *leftover_overflow_name(const struct leftover_names *names, uint64_t token,
                                   struct scratch *scratch);

/* Whether a name, with no folder, is of these kinds. */
bool leftover_is_first_name(const char *name);
bool leftover_is_overflow_folder(const char *name);
bool leftover_is_overflow_name(const char *name);

/* The folder that the leftover at this path belongs to. */
const char *leftover_folder(const char *path, struct scratch *scratch);

/* Removes the file, and an overflow folder that it leaves empty. Returns 0 or an errno value. */
int leftover_remove(const char *path, struct scratch *scratch);

#endif
