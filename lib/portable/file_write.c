/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "portable/file.h"

#include "base/checksum.h"
#include "cli/memory.h"
#include "format/segment.h"
#include "profile/dpi.h"

#include <stdlib.h>
#include <string.h>

/* A part ends once it has about so many blocks. A unit reads all of its own parts, so they may be
 * large; but it may want just one function of a shared part. */
enum { UNIT_PART_BLOCKS = 16384, SHARED_PART_BLOCKS = 1024, NAME_AS_BLOCKS = 4 };

/* A local function of a header has a namesake in every unit. The index lists the hottest. */
enum { MOST_NAMESAKES = 4 };

struct index_entry {
    uint64_t key;
    int64_t weight;
    uint32_t part, page;
    bool is_source;
};

struct builder {
    const struct portable_sum *sum;
    struct portable_part *parts;
    size_t part_count;
    struct index_entry *entries;
    size_t entry_count;
    uint32_t page_count;
};

static void add_entry(struct builder *builder, uint64_t key, int64_t weight, bool is_source)
{
    *APPEND(builder->entries, builder->entry_count) =
        (struct index_entry){key, weight, (uint32_t)builder->part_count, 0, is_source};
}

/* Makes a part of the functions from `next` on that belong in it, and returns the first that does
 * not. The forms of one function stay together. */
static size_t add_part(struct builder *builder, struct portable_part part, size_t next)
{
    const struct portable_sum *sum = builder->sum;
    size_t blocks = 0, limit = part.is_shared ? SHARED_PART_BLOCKS : UNIT_PART_BLOCKS;
    for (; next < sum->function_count; next++, part.function_count++) {
        struct portable_function *function = &sum->functions[next];
        if (part.is_shared != !!(function->flags & PORTABLE_SHARED) ||
            strcmp(function->source, part.source) != 0 ||
            (blocks >= limit && !portable_same_function(function, function - 1)))
            break;
        if (!part.functions)
            part.functions = function;
        bool ran = function->flags & PORTABLE_RAN;
        int64_t weight = ran ? portable_weight(function) : 0;
        blocks += NAME_AS_BLOCKS + (ran ? function->graph.block_count : 0);
        add_entry(builder, portable_key_of_name(function->name), weight, false);
        if (ran && function->graph.block_count >= PORTABLE_DISTINCTIVE_BLOCKS)
            add_entry(builder, portable_key_of_digest(function->digest), weight, false);
    }
    if (!part.is_shared)
        add_entry(builder, portable_key_of_source(part.source), 0, true);
    *APPEND(builder->parts, builder->part_count) = part;
    return next;
}

static void divide_into_parts(struct builder *builder)
{
    const struct portable_sum *sum = builder->sum;
    size_t next = 0;
    for (size_t i = 0; i < sum->unit_count; i++) {
        const struct portable_unit *unit = &sum->units[i];
        do
            next = add_part(
                builder, (struct portable_part){.source = unit->source, .summary = unit->summary},
                next);
        while (next < sum->function_count && !(sum->functions[next].flags & PORTABLE_SHARED) &&
               strcmp(sum->functions[next].source, unit->source) == 0);
    }
    while (next < sum->function_count) {
        const struct portable_function *first = &sum->functions[next];
        next = add_part(builder,
                        (struct portable_part){.source = first->source,
                                               .is_shared = first->flags & PORTABLE_SHARED},
                        next);
    }
}

static int by_key_then_heat(const void *left, const void *right)
{
    const struct index_entry *a = left, *b = right;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    return (a->part > b->part) - (a->part < b->part);
}

static int by_place(const void *left, const void *right)
{
    const struct index_entry *a = left, *b = right;
    uint32_t slot_a = portable_slot_of(a->key), slot_b = portable_slot_of(b->key);
    if (a->page != b->page)
        return a->page < b->page ? -1 : 1;
    if (slot_a != slot_b)
        return slot_a < slot_b ? -1 : 1;
    return (a->part > b->part) - (a->part < b->part);
}

static bool is_wanted(const struct index_entry *entry, const struct index_entry *kept, size_t count)
{
    size_t namesakes = 0;
    for (; !entry->is_source && count && kept[count - 1].key == entry->key; count--)
        if (kept[count - 1].part == entry->part || ++namesakes == MOST_NAMESAKES)
            return false;
    return true;
}

static void arrange_index(struct builder *builder)
{
    struct index_entry *entries = builder->entries;
    size_t kept = 0;
    if (entries)
        qsort(entries, builder->entry_count, sizeof *entries, by_key_then_heat);
    for (size_t i = 0; i < builder->entry_count; i++)
        if (is_wanted(&entries[i], entries, kept))
            entries[kept++] = entries[i];
    builder->entry_count = kept;
    builder->page_count = (uint32_t)(kept / PORTABLE_PAGE_KEYS + 1);
    for (size_t i = 0; i < kept; i++)
        entries[i].page = portable_page_of(entries[i].key, builder->page_count);
    if (entries)
        qsort(entries, kept, sizeof *entries, by_place);
}

/* Writes the pages and the parts, and notes where each starts. */
static void write_body(const struct builder *builder, struct writer *body, size_t *starts)
{
    size_t next = 0;
    for (uint32_t page = 0; page < builder->page_count; page++) {
        size_t end = next, start = *starts++ = segment_begin(body, PORTABLE_PAGE);
        while (end < builder->entry_count && builder->entries[end].page == page)
            end++;
        writer_varint(body, end - next);
        for (uint32_t last = 0; next < end; next++) {
            uint32_t slot = portable_slot_of(builder->entries[next].key);
            writer_varint(body, slot - last);
            writer_varint(body, builder->entries[next].part);
            last = slot;
        }
        segment_finish(body, start);
    }
    for (size_t i = 0; i < builder->part_count; i++) {
        size_t start = *starts++ = segment_begin(body, PORTABLE_PART);
        portable_part_write(body, &builder->parts[i]);
        segment_finish(body, start);
    }
    segment_write_end(body);
}

/* Its size does not depend on `own_size`. */
static void write_head(const struct builder *builder, struct writer *writer, struct span body,
                       const size_t *starts, size_t own_size)
{
    struct gcda_summary most = {0};
    for (size_t i = 0; i < builder->sum->unit_count; i++)
        if (builder->sum->units[i].summary.sum_max >= most.sum_max)
            most = builder->sum->units[i].summary;

    writer->size = 0;
    segment_write_header(writer, DPI_MAGIC, DPI_PORTABLE_VERSION);
    size_t start = segment_begin(writer, PORTABLE_HEAD);
    writer_u64(writer, checksum(body));
    writer_u64(writer, own_size + body.size);
    writer_u64(writer, (uint64_t)most.runs);
    writer_u64(writer, (uint64_t)most.sum_max);
    writer_u32(writer, builder->page_count);
    writer_u32(writer, (uint32_t)builder->part_count);
    segment_finish(writer, start);

    start = segment_begin(writer, PORTABLE_OFFSETS);
    for (size_t i = 0; i < builder->page_count + builder->part_count; i++)
        writer_u32(writer, (uint32_t)(own_size + starts[i]));
    segment_finish(writer, start);
}

bool portable_write(struct writer *writer, const struct portable_sum *sum)
{
    struct builder builder = {.sum = sum};
    divide_into_parts(&builder);
    arrange_index(&builder);

    struct scratch scratch = heap_scratch();
    struct writer body = {.scratch = &scratch};
    size_t *starts = SCRATCH_ARRAY(&scratch, size_t, builder.page_count + builder.part_count);
    write_body(&builder, &body, starts);
    write_head(&builder, writer, writer_span(&body), starts, 0);
    write_head(&builder, writer, writer_span(&body), starts, writer->size);
    writer_bytes(writer, body.bytes, body.size);

    scratch_release(&scratch);
    free(builder.parts);
    free(builder.entries);
    return writer->size <= UINT32_MAX;
}
