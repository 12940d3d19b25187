/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* A growing buffer of encoded bytes: the counterpart of cursor.h.
 *
 * Running out of memory is sticky: later writes do nothing, and the caller checks `failed` once. */
#ifndef ARCTALLY_BASE_WRITER_H
#define ARCTALLY_BASE_WRITER_H

#include "base/cursor.h"
#include "base/scratch.h"

/* Start with {.scratch = ...}. Setting `size` to 0 reuses the buffer. */
struct writer {
    struct scratch *scratch;
    uint8_t *bytes;
    size_t size, capacity;
    bool big_endian;
    bool failed;
};

static inline struct span writer_span(const struct writer *writer)
{
    struct span span = {writer->bytes, writer->size};
    return span;
}

/* Makes room for `size` more bytes, so that a known size is allocated once. */
bool writer_reserve(struct writer *writer, size_t size);

void writer_bytes(struct writer *writer, const void *bytes, size_t size);
void writer_u32(struct writer *writer, uint32_t number);
void writer_u64(struct writer *writer, uint64_t number);
void writer_varint(struct writer *writer, uint64_t number);
void writer_signed(struct writer *writer, int64_t number);
void writer_blob(struct writer *writer, struct span span);
void writer_string(struct writer *writer, const char *text);

/* Overwrite a number written earlier, such as a length that was not yet known. */
void writer_patch_u32(struct writer *writer, size_t offset, uint32_t number);
void writer_patch_u64(struct writer *writer, size_t offset, uint64_t number);

#endif
