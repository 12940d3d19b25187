/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "portable/fit_record.h"

#include "base/checksum.h"

#include <string.h>

static const char FIT_MAGIC[8] = "\x89"
                                 "arcFIT\1";

static void read_body(struct cursor *body, struct fit_record *record, struct scratch *scratch)
{
    record->profile_id = cursor_u64(body);
    record->unit_hash = cursor_u64(body);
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

bool fit_record_find(struct span *bytes, struct fit_record *record, struct scratch *scratch)
{
    const uint8_t *end = bytes->bytes + bytes->size, *at;
    while ((at = memmem(bytes->bytes, bytes->size, FIT_MAGIC, sizeof FIT_MAGIC))) {
        at += sizeof FIT_MAGIC;
        *bytes = (struct span){at, (size_t)(end - at)};
        struct cursor cursor = cursor_over(*bytes);
        record->checksum = cursor_u64(&cursor);
        struct span contents = cursor_blob(&cursor);
        if (cursor.error || checksum(contents) != record->checksum)
            continue;
        struct cursor body = cursor_over(contents);
        read_body(&body, record, scratch);
        if (!body.error)
            return true;
    }
    return false;
}

void fit_record_write(struct writer *writer, const struct fit_record *record)
{
    struct writer body = {.scratch = writer->scratch};
    writer_u64(&body, record->profile_id);
    writer_u64(&body, record->unit_hash);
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
    writer_bytes(writer, FIT_MAGIC, sizeof FIT_MAGIC);
    writer_u64(writer, checksum(writer_span(&body)));
    writer_blob(writer, writer_span(&body));
}
