/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The input is a .dyn, and then its manifest. */
#include "tests/fuzz/fuzz.h"

#include "base/checksum.h"
#include "counts/dyn_counts.h"
#include "format/segment.h"

#include <string.h>

enum { CHECKSUM_SIZE = 8, CHECKED_SIZE = DYN_HEADER_SIZE - CHECKSUM_SIZE };

static bool read_manifest(struct span bytes, struct manifest *manifest, struct scratch *scratch)
{
    struct cursor cursor = cursor_over(bytes);
    if (!manifest_read(&cursor, manifest, scratch))
        return false;
    for (size_t i = 0; i < manifest->object_count; i++)
        if (!fuzz_is_small(&manifest->tables[i]))
            return false;
    return true;
}

static bool has_small_extras(const struct dyn_record *record)
{
    for (size_t i = 0; i < record->extra_count; i++) {
        struct cursor cursor = cursor_over(record->extras[i].table);
        struct table table;
        if (table_read(&cursor, &table) && !fuzz_is_small(&table))
            return false;
    }
    return true;
}

static void use(const struct dyn *dyn, const struct dyn_counts *counts, struct scratch *scratch)
{
    struct row row = {dyn->id, .identity = dyn->identity};
    struct contents contents = {.rows = &row, .row_count = 1};
    contents.objects = SCRATCH_ARRAY(scratch, struct object, counts->object_count);
    for (size_t i = 0; i < counts->object_count; i++) {
        if (!object_knows_compiler(counts->objects[i].table))
            return;
        struct object *object = &contents.objects[contents.object_count++];
        *object = object_of_table(counts->objects[i].table, 0);
        object->summary = counts->objects[i].summary;
        object->packed = counts->objects[i].packed;
    }
    fuzz_use(&contents, scratch);
}

void fuzz(struct span input, struct scratch *scratch)
{
    const uint8_t *rest = memmem(input.bytes, input.size, MANIFEST_MAGIC, SEGMENT_MAGIC_SIZE);
    struct span file = {input.bytes, rest ? (size_t)(rest - input.bytes) : input.size};
    struct manifest manifest;
    if (rest && !read_manifest((struct span){rest, input.size - file.size}, &manifest, scratch))
        return;
    if (file.size >= DYN_HEADER_SIZE) {
        struct writer seal = {.bytes = (uint8_t *)file.bytes + CHECKED_SIZE,
                              .capacity = CHECKSUM_SIZE};
        writer_u64(&seal, checksum((struct span){file.bytes, CHECKED_SIZE}));
    }
    struct cursor cursor = cursor_over(file);
    struct dyn dyn;
    struct dyn_counts counts;
    if (dyn_open(&cursor, &dyn, scratch) && has_small_extras(&dyn.finished) &&
        has_small_extras(&dyn.live) &&
        dyn_read_counts(&cursor, &dyn, rest ? &manifest : NULL, &counts, scratch))
        use(&dyn, &counts, scratch);
}
