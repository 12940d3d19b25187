/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "portable/fit_record.h"

enum { FIT_FORMAT = 1 };

static void read_body(struct cursor *body, struct fit_record *record, struct scratch *scratch)
{
    record->profile_id = cursor_u64(body);
    record->exact = cursor_below(body, UINT32_MAX);
    record->matched = cursor_below(body, UINT32_MAX);
    record->estimated = cursor_below(body, UINT32_MAX);
    record->use_count = cursor_count(body);
    record->uses = SCRATCH_ARRAY(scratch, struct fit_use, record->use_count);
    struct fit_use use = {0};
    for (uint32_t i = 0; i < record->use_count; i++) {
        uint64_t step = cursor_varint(body);
        if (step & 1)
            use = (struct fit_use){.part = cursor_below(body, UINT32_MAX)};
        use.function += (uint32_t)(step >> 2);
        use.share = step & 2 ? cursor_below(body, FIT_WHOLE + 1) : FIT_EXACT;
        record->uses[i] = use;
    }
}

bool fit_record_next(struct cursor *section, struct fit_record *record, struct scratch *scratch)
{
    if (!cursor_left(section))
        return false;
    if (cursor_varint(section) != FIT_FORMAT)
        return cursor_fail(section, "a record is of an unknown format");
    struct cursor body = cursor_part(section, cursor_count(section));
    read_body(&body, record, scratch);
    return cursor_join(section, &body);
}

void fit_record_write(struct writer *writer, const struct fit_record *record)
{
    struct writer body = {.scratch = writer->scratch};
    writer_u64(&body, record->profile_id);
    writer_varint(&body, record->exact);
    writer_varint(&body, record->matched);
    writer_varint(&body, record->estimated);
    writer_varint(&body, record->use_count);
    struct fit_use last = {0};
    for (uint32_t i = 0; i < record->use_count; i++) {
        struct fit_use use = record->uses[i];
        bool new_part = use.part != last.part, has_share = use.share != FIT_EXACT;
        uint64_t distance = use.function - (new_part ? 0 : last.function);
        writer_varint(&body, distance << 2 | (has_share ? 2U : 0U) | new_part);
        if (new_part)
            writer_varint(&body, use.part);
        if (has_share)
            writer_varint(&body, use.share);
        last = use;
    }
    writer_varint(writer, FIT_FORMAT);
    writer_blob(writer, writer_span(&body));
}
