/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A part of a portable profile: some functions of one source, compressed together. */
#ifndef ARCTALLY_PORTABLE_PART_H
#define ARCTALLY_PORTABLE_PART_H

#include "format/gcda.h"
#include "portable/function.h"

struct portable_part {
    const char *source; /* That of all its functions. */
    /* Of the unit, and the same in each of its parts. Zeros for a part of shared functions. */
    struct gcda_summary summary;
    bool is_shared;
    uint32_t function_count;
    struct portable_function *functions;
};

/* Checks all numbers of blocks, but not that the counts balance. Damage goes to the cursor. */
bool portable_part_read(struct cursor *cursor, struct portable_part *part, struct scratch *scratch);

void portable_part_write(struct writer *writer, const struct portable_part *part);

#endif
