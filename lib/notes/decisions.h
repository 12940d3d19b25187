/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which blocks of a function end in a decision that someone wrote: the NOTES_DECISIONS entry.
 *
 * The other blocks with several ways out are the compiler's own. A function with no entry says
 * nothing either way. docs/table-format.md has the bytes. */
#ifndef ARCTALLY_NOTES_DECISIONS_H
#define ARCTALLY_NOTES_DECISIONS_H

#include "base/writer.h"

/* All copies of a decision, in any instantiation or object, have the same line, column and
 * ordinal, and give the same number to the same outcome. */
struct decision {
    uint32_t block;
    uint32_t line_index; /* Its file is that of this one among the block's lines, from 0. */
    int32_t line_step;   /* From that line to its own. */
    uint32_t column;
    uint32_t ordinal; /* Tells apart the decisions at one place, such as those of a macro. */
    uint32_t outcome_count;
    uint32_t *outcomes; /* A number for each of the block's real arcs, in their order. */
};

struct decisions {
    uint32_t count;
    struct decision *items; /* Sorted by block. */
};

/* False if the entry is empty or damaged. Blocks are checked against `block_count`. */
bool decisions_read(struct span entry, uint32_t block_count, struct decisions *decisions,
                    struct scratch *scratch);

void decisions_write(struct writer *writer, const struct decisions *decisions);

#endif
