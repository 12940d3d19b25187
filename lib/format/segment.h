/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* The frame that all our own files share: eight bytes of magic, a version, and segments.
 *
 * A segment is a u32 id, a u64 length, its body, and a checksum of those three. A list of segments
 * closes with SEGMENT_END. Readers pass over ids that they do not know, and over anything extra at
 * the end of a body, so the version changes only when old readers must refuse a file.
 * Async-signal-safe. */
#ifndef ARCTALLY_FORMAT_SEGMENT_H
#define ARCTALLY_FORMAT_SEGMENT_H

#include "base/writer.h"

enum { SEGMENT_MAGIC_SIZE = 8, SEGMENT_END = 0 };

bool segment_has_magic(struct span file, const char *magic);

/* The magic, and a version from 1 to `newest`. Returns the version, or 0 on error. */
uint32_t segment_read_header(struct cursor *cursor, const char *magic, uint32_t newest);
void segment_write_header(struct writer *writer, const char *magic, uint32_t version);

struct segment {
    uint32_t id;
    struct cursor body;
};

/* The next segment, with its checksum verified. False on damage, and after SEGMENT_END. */
bool segment_next(struct cursor *cursor, struct segment *segment);

/* Write the body between these two; the second takes what the first returned. */
size_t segment_begin(struct writer *writer, uint32_t id);
void segment_finish(struct writer *writer, size_t start);

void segment_write_end(struct writer *writer);

#endif
