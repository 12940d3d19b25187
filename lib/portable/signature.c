/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "portable/signature.h"

#include "base/checksum.h"

#include <string.h>

enum { SIGNATURE_SIZE = 3 };

uint32_t signature_loose_bits(uint64_t hash)
{
    return (uint32_t)(hash >> 32) & SIGNATURE_LOOSE;
}

uint32_t signature_strict_bits(uint64_t hash)
{
    /* Only an empty block may have the signature 0. */
    uint32_t bits = (uint32_t)(hash >> 32) & SIGNATURE_STRICT;
    return bits ? bits : SIGNATURE_STRICT;
}

uint32_t signature_of_call(const char *callee)
{
    struct span name = {(const uint8_t *)callee, strlen(callee)};
    return SIGNATURE_CALL | signature_loose_bits(checksum(name));
}

uint32_t signature_read(struct cursor *cursor)
{
    struct span bytes = cursor_span(cursor, SIGNATURE_SIZE);
    uint32_t signature = 0;
    for (size_t i = 0; i < bytes.size; i++)
        signature |= (uint32_t)bytes.bytes[i] << (8 * i);
    return signature;
}

void signature_write(struct writer *writer, uint32_t signature)
{
    const uint8_t bytes[SIGNATURE_SIZE] = {(uint8_t)signature, (uint8_t)(signature >> 8),
                                           (uint8_t)(signature >> 16)};
    writer_bytes(writer, bytes, sizeof bytes);
}

bool block_hashes_read(struct span entry, struct block_hashes *hashes, struct scratch *scratch)
{
    struct cursor cursor = cursor_over(entry);
    hashes->source = cursor_below(&cursor, UINT32_MAX);
    hashes->is_shared = cursor_varint(&cursor) & 1;
    hashes->block_count = cursor_count(&cursor);
    hashes->string_site_count = cursor_count(&cursor);
    hashes->signatures = SCRATCH_ARRAY(scratch, uint32_t, hashes->block_count);
    hashes->string_sites = SCRATCH_ARRAY(scratch, uint32_t, hashes->string_site_count);
    if (!hashes->signatures || !hashes->string_sites)
        return false;
    for (uint32_t i = 0; i < hashes->block_count; i++)
        hashes->signatures[i] = signature_read(&cursor);
    for (uint32_t i = 0; i < hashes->string_site_count; i++)
        hashes->string_sites[i] = cursor_below(&cursor, hashes->block_count);
    return !cursor.error;
}

void block_hashes_write(struct writer *writer, const struct block_hashes *hashes)
{
    writer_varint(writer, hashes->source);
    writer_varint(writer, hashes->is_shared);
    writer_varint(writer, hashes->block_count);
    writer_varint(writer, hashes->string_site_count);
    for (uint32_t i = 0; i < hashes->block_count; i++)
        signature_write(writer, hashes->signatures[i]);
    for (uint32_t i = 0; i < hashes->string_site_count; i++)
        writer_varint(writer, hashes->string_sites[i]);
}
