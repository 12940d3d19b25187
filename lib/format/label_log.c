/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "format/label_log.h"

#include "format/segment.h"

enum { SEGMENT_HEAD = 1, SEGMENT_CUT };

void label_log_write_head(struct writer *writer, const char *own_label)
{
    size_t start = segment_begin(writer, SEGMENT_HEAD);
    writer_string(writer, own_label);
    segment_finish(writer, start);
}

size_t label_log_begin_cut(struct writer *writer, enum cut_cause cause, const char *label)
{
    size_t start = segment_begin(writer, SEGMENT_CUT);
    writer_varint(writer, cause);
    writer_string(writer, label);
    return start;
}

void label_log_begin_shard(struct writer *writer, uint64_t number, uint64_t cell, bool holds_bits)
{
    writer_varint(writer, number);
    writer_varint(writer, (cell + 1) << 1 | holds_bits);
}

const char *label_log_read_head(struct cursor *log)
{
    struct segment segment;
    if (!segment_next(log, &segment) || segment.id != SEGMENT_HEAD) {
        cursor_fail(log, "the log of labels has no head");
        return "";
    }
    const char *own_label = cursor_string(&segment.body);
    cursor_join(log, &segment.body);
    return own_label;
}

bool label_log_next_cut(struct cursor *log, struct label_cut *cut)
{
    for (struct segment segment; cursor_left(log) && segment_next(log, &segment);) {
        if (segment.id != SEGMENT_CUT)
            continue;
        cut->cause = (enum cut_cause)cursor_below(&segment.body, CUT_CAUSES);
        cut->label = cursor_string(&segment.body);
        cut->shards = segment.body;
        return cursor_join(log, &segment.body);
    }
    return false;
}

bool label_log_next_shard(struct cursor *shards, struct shard_changes *changes)
{
    if (!cursor_left(shards))
        return false;
    changes->number = cursor_varint(shards);
    uint64_t place = cursor_varint(shards);
    changes->cell = (place >> 1) - 1;
    changes->holds_bits = place & 1;
    changes->word = UINT64_MAX;
    return !shards->error;
}

bool label_log_next_change(struct cursor *shards, uint64_t words, struct shard_changes *changes)
{
    uint64_t step = cursor_varint(shards);
    if (!step)
        return false;
    if (step > words - (changes->word + 1))
        return cursor_fail(shards, "a label's count lies outside its shard");
    changes->word += step;
    changes->difference = (uint64_t)cursor_signed(shards);
    return !shards->error;
}
