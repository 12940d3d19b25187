/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The input is a .dyn, and then its manifest. A log of labels in it is replayed. */
#include "tests/fuzz/fuzz.h"

#include "base/checksum.h"
#include "counts/dyn_counts.h"
#include "format/segment.h"
#include "profile/stretches.h"

#include <stdlib.h>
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

static bool begin_stretch(void *manifest, const char *label)
{
    (void)manifest;
    return !label || strlen(label) % 2;
}

/* Visitors index their tallies with what they are told. */
static void check_words(const struct manifest *manifest, size_t object, uint64_t end)
{
    if (object >= manifest->object_count ||
        end > manifest->tables[object].shape.start[COUNTER_KINDS])
        abort();
}

static void take_arcs(void *manifest, const struct function_stretch *function)
{
    check_words(manifest, function->object, (uint64_t)function->first_word + function->words);
}

static void take_word(void *manifest, size_t object, uint32_t word, int64_t count)
{
    (void)count;
    check_words(manifest, object, (uint64_t)word + 1);
}

static void take_value(void *manifest, size_t object, struct tally_value value)
{
    check_words(manifest, object, (uint64_t)value.word + TOPN_WORDS);
}

static void replay_labels(const struct dyn *dyn, struct manifest *manifest, struct scratch *scratch)
{
    const struct stretch_visitor visitor = {manifest, begin_stretch, take_arcs, take_word,
                                            take_value};
    struct cursor log = cursor_over(dyn->labels);
    stretches_replay(&log, dyn, manifest, &visitor, scratch);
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
    if (!dyn_open(&cursor, &dyn, scratch) || !has_small_extras(&dyn.finished) ||
        !has_small_extras(&dyn.live) ||
        !dyn_read_counts(&cursor, &dyn, rest ? &manifest : NULL, &counts, scratch))
        return;
    use(&dyn, &counts, scratch);
    if (rest && dyn.labels.size)
        replay_labels(&dyn, &manifest, scratch);
}
