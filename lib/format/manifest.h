/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* What is the same for every run of a module: its objects' tables and its counters' layouts.
 *
 * A spool holds it once, as builds/ID.build, with the id as 16 hex digits. Decoded structures point
 * into the file's bytes. Async-signal-safe. */
#ifndef ARCTALLY_FORMAT_MANIFEST_H
#define ARCTALLY_FORMAT_MANIFEST_H

#include "format/layout.h"
#include "format/table.h"

#define MANIFEST_MAGIC "\211arcBLD\n"
#define MANIFEST_FOLDER "builds"
#define MANIFEST_SUFFIX ".build"

enum { MANIFEST_HEADER_SIZE = 28 };

struct manifest {
    uint64_t id; /* Never 0. */
    size_t counter_words;
    size_t object_count, unit_count;
    uint64_t *object_ids;
    struct span *table_bytes;
    struct table *tables; /* Checked. Not needed for writing. */
    struct counter_unit *units;
};

/* Makes room for that many objects. False when memory has run out. */
bool manifest_make_objects(struct manifest *manifest, size_t count, struct scratch *scratch);

/* Checks the whole file that the cursor covers. */
bool manifest_read(struct cursor *cursor, struct manifest *manifest, struct scratch *scratch);

/* The writer is empty. */
void manifest_write(struct writer *writer, const struct manifest *manifest);

/* From its first MANIFEST_HEADER_SIZE bytes: whether a file of this size is the whole manifest. */
bool manifest_is_whole(struct span header, uint64_t id, uint64_t file_size);

#endif
