/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "format/dyn_targets.h"

void dyn_targets_write(struct writer *writer, const struct dyn_targets *targets)
{
    enum { USUAL_TARGET_SIZE = 64 };
    writer_reserve(writer, (targets->count + 4) * USUAL_TARGET_SIZE);
    writer_varint(writer, targets->is_locked);
    writer_string(writer, targets->module);
    writer_varint(writer, targets->count);
    for (size_t i = 0; i < targets->count; i++) {
        const struct dyn_target *target = &targets->each[i];
        writer_string(writer, target->path);
        writer_varint(writer, target->witness + 1);
        if (target->witness == i)
            writer_u64(writer, target->epoch);
        for (size_t stage = 0; stage < STAGE_COMPLETE; stage++) {
            dyn_write_summary(writer, target->at_stage[stage].summary);
            writer_blob(writer, target->at_stage[stage].packed);
        }
    }
}

static void read_target(struct cursor *body, struct dyn_target *target, size_t number)
{
    target->path = cursor_string(body);
    target->witness = (size_t)cursor_below(body, number + 2) - 1;
    if (target->witness == number)
        target->epoch = cursor_u64(body);
    for (size_t stage = 0; stage < STAGE_COMPLETE; stage++) {
        target->at_stage[stage].summary = dyn_read_summary(body);
        target->at_stage[stage].packed = cursor_blob(body);
    }
}

bool dyn_targets_read(struct cursor *cursor, const struct dyn *dyn, struct dyn_targets *targets,
                      struct scratch *scratch)
{
    struct cursor body = cursor_over(dyn->live.targets);
    body.origin = cursor->origin;
    targets->is_locked = cursor_varint(&body) != 0;
    targets->module = cursor_string(&body);
    targets->count = cursor_count(&body);
    targets->each = SCRATCH_ARRAY(scratch, struct dyn_target, targets->count);
    if (!targets->each)
        cursor_fail(&body, "out of memory");
    for (size_t i = 0; !body.error && i < targets->count; i++)
        read_target(&body, &targets->each[i], i);
    if (dyn_journal_offset(dyn->live_end) + targets->count * sizeof(struct dyn_journal_entry) >
        dyn->file.size)
        cursor_fail(&body, "the journal is cut short");
    return cursor_join(cursor, &body);
}
