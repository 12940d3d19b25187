/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a leftover has yet to deliver, as the .gcda files that its run alone would have written. A
 * sum adds them to the real ones, and the leftover stays as it is. */
#ifndef ARCTALLY_PROFILE_LEFTOVER_PARTS_H
#define ARCTALLY_PROFILE_LEFTOVER_PARTS_H

#include "base/scratch.h"
#include "cli/fault.h"
#include "cli/walk.h"

struct leftover_part {
    struct walk_entry entry; /* As a search would have found the real file. */
    struct span bytes;
};

struct leftover_parts {
    struct leftover_part *items;
    size_t count;
    struct scratch scratch; /* Holds them. */
};

/* Of a leftover that was found in a folder, or above it, only the parts below that folder count.
 * There are none if its process is still running. Whatever the result, release the scratch. */
bool leftover_parts_read(const struct walk_entry *entry, struct leftover_parts *parts,
                         struct fault *fault);

#endif
