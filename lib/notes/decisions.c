/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "notes/decisions.h"

/* The outcomes of a two-way decision are 0 and 1, so only their order is stored. */
enum shape { IN_ORDER, SWAPPED, LISTED, SHAPE_BITS = 2 };

static bool read_outcomes(struct cursor *cursor, enum shape shape, struct decision *decision,
                          struct scratch *scratch)
{
    decision->outcome_count = shape >= LISTED ? cursor_count(cursor) : 2;
    decision->outcomes = SCRATCH_ARRAY(scratch, uint32_t, decision->outcome_count);
    for (uint32_t i = 0; decision->outcomes && i < decision->outcome_count; i++)
        decision->outcomes[i] = shape >= LISTED ? (uint32_t)cursor_varint(cursor) : i ^ shape;
    return decision->outcomes != NULL;
}

bool decisions_read(struct span entry, uint32_t block_count, struct decisions *decisions,
                    struct scratch *scratch)
{
    struct cursor cursor = cursor_over(entry);
    decisions->count = cursor_count(&cursor);
    decisions->items = SCRATCH_ARRAY(scratch, struct decision, decisions->count);
    if (!decisions->items)
        return false;
    for (uint32_t i = 0, block = 0; i < decisions->count; i++) {
        struct decision *decision = &decisions->items[i];
        decision->block = block += cursor_below(&cursor, block_count - block);
        uint32_t head = cursor_below(&cursor, UINT32_MAX);
        decision->line_index = head >> SHAPE_BITS;
        decision->line_step = (int32_t)cursor_signed(&cursor);
        decision->column = cursor_below(&cursor, UINT32_MAX);
        decision->ordinal = cursor_below(&cursor, UINT32_MAX);
        if (!read_outcomes(&cursor, head % (1 << SHAPE_BITS), decision, scratch))
            return false;
    }
    return !cursor.error;
}

static enum shape shape_of(const struct decision *decision)
{
    const uint32_t *outcomes = decision->outcomes;
    if (decision->outcome_count != 2 || outcomes[0] > 1 || outcomes[1] != !outcomes[0])
        return LISTED;
    return outcomes[0] ? SWAPPED : IN_ORDER;
}

void decisions_write(struct writer *writer, const struct decisions *decisions)
{
    writer_varint(writer, decisions->count);
    for (uint32_t i = 0; i < decisions->count; i++) {
        const struct decision *decision = &decisions->items[i];
        enum shape shape = shape_of(decision);
        writer_varint(writer, decision->block - (i ? decision[-1].block : 0));
        writer_varint(writer, (uint64_t)decision->line_index << SHAPE_BITS | shape);
        writer_signed(writer, decision->line_step);
        writer_varint(writer, decision->column);
        writer_varint(writer, decision->ordinal);
        if (shape != LISTED)
            continue;
        writer_varint(writer, decision->outcome_count);
        for (uint32_t n = 0; n < decision->outcome_count; n++)
            writer_varint(writer, decision->outcomes[n]);
    }
}
