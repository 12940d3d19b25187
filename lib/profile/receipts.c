/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "profile/receipts.h"

#include "base/checksum.h"
#include "cli/memory.h"
#include "cli/names.h"
#include "counts/packed.h"
#include "format/segment.h"
#include "store/file.h"
#include "store/path.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

struct receipts_block {
    uint64_t deflated_offset, inflated_offset;
};

const char *receipts_runs_path(const char *gcda_path, uint64_t hash, struct scratch *scratch)
{
    const char *folder =
        path_prefix(scratch, gcda_path, (size_t)(name_base(gcda_path) - gcda_path));
    return PATH_JOIN(scratch, folder, "arctally-", path_hex(scratch, hash, RECEIPTS_ID_DIGITS),
                     RECEIPTS_SUFFIX);
}

const char *receipts_counts_path(const char *gcda_path, uint64_t id, struct scratch *scratch)
{
    return PATH_JOIN(scratch, gcda_path, ".", path_hex(scratch, id, RECEIPTS_ID_DIGITS),
                     RECEIPTS_SUFFIX);
}

/* The entry is found by its magic number, so that it outlives the rest of a trailer. */
static struct span find_entry(struct span file, const struct gcda *gcda)
{
    struct span place = gcda->trailer.state == TRAILER_NONE ? file : gcda->trailer.entries;
    const uint8_t *start =
        place.size ? memmem(place.bytes, place.size, RECEIPTS_MAGIC, SEGMENT_MAGIC_SIZE) : NULL;
    return (struct span){start, start ? (size_t)(place.bytes + place.size - start) : 0};
}

/* A program that finds a .gcda of another build starts it again, and may keep its trailer. */
static bool read_is_same_file(struct cursor *entry, const struct object *stored)
{
    bool is_same = cursor_u32(entry) == stored->table.checksum;
    is_same &= cursor_varint(entry) == stored->table.function_count;
    is_same &= cursor_signed(entry) <= stored->summary.runs;
    is_same &= cursor_signed(entry) <= object_work(stored);
    return is_same;
}

static bool cannot_read(const char *path, const char *cause, struct fault *fault)
{
    return fault_set(fault, FAULT_UNUSABLE, "the list of its runs is in %s: %s", path, cause);
}

static bool open_runs(struct receipts *receipts, const char *gcda_path, uint64_t hash,
                      struct scratch *scratch, struct fault *fault)
{
    const char *path = receipts_runs_path(gcda_path, hash, scratch);
    struct span file;
    int error = file_load(path, scratch, &file);
    if (error || checksum(file) != hash)
        return cannot_read(path, error ? strerror(error) : "it is damaged", fault);
    receipts->runs = cursor_over(file);
    cursor_span(&receipts->runs, RECEIPTS_HEADER_SIZE);
    return true;
}

static bool open_counts(struct receipts *receipts, struct fault *fault)
{
    struct stat status = {0};
    int fd = file_open(receipts->counts_path, O_RDONLY);
    int error = fd < 0 ? -fd : file_status(fd, &status);
    receipts->deflated.fd = fd;
    receipts->deflated_size = (uint64_t)status.st_size;
    receipts->next_block = RECEIPTS_HEADER_SIZE;
    return !error || cannot_read(receipts->counts_path, strerror(error), fault);
}

static bool open_parts(struct receipts *receipts, struct cursor *entry, uint64_t flags,
                       const char *gcda_path, struct scratch *scratch, struct fault *fault)
{
    if (!(flags & RECEIPTS_RUNS_IN_SIDE_FILE))
        receipts->runs = cursor_over(cursor_blob(entry));
    else if (!open_runs(receipts, gcda_path, cursor_u64(entry), scratch, fault))
        return false;
    receipts->expected_chain = cursor_u64(entry);
    if (flags & RECEIPTS_COUNTS_IN_SIDE_FILE) {
        receipts->counts_path = receipts_counts_path(gcda_path, cursor_u64(entry), scratch);
        return open_counts(receipts, fault);
    }
    receipts->deflated.bytes = cursor_blob(entry);
    receipts->deflated_size = receipts->deflated.bytes.size;
    return !entry->error || fault_of_cursor(fault, entry);
}

bool receipts_open(struct receipts *receipts, const char *gcda_path, struct span file,
                   const struct gcda *gcda, const struct object *stored, struct scratch *scratch,
                   struct fault *fault)
{
    uint64_t epoch = trailer_epoch(gcda->trailer.entries);
    *receipts = (struct receipts){.file_is_from_first_release = !epoch || epoch & EPOCH_CAME_LATER,
                                  .deflated.fd = -1};
    struct cursor cursor = cursor_over(find_entry(file, gcda));
    if (!cursor_left(&cursor))
        return true;
    struct segment entry;
    if (!segment_read_header(&cursor, RECEIPTS_MAGIC, RECEIPTS_VERSION) ||
        !segment_next(&cursor, &entry))
        return fault_set(fault, FAULT_UNUSABLE, "the list of its runs %s",
                         gcda->trailer.state == TRAILER_NONE
                             ? "was overwritten by a program that is linked with libgcov"
                             : "is damaged, or is from a newer arctally");
    uint64_t flags = cursor_varint(&entry.body);
    receipts->are_present = read_is_same_file(&entry.body, stored);
    receipts->file_is_from_first_release =
        receipts->are_present && flags & RECEIPTS_FROM_FIRST_RELEASE;
    return !receipts->are_present ||
           open_parts(receipts, &entry.body, flags, gcda_path, scratch, fault);
}

/* A segment ends with its checksum. */
uint64_t receipts_chain_after(uint64_t chain, struct span segment)
{
    size_t size = sizeof(uint64_t);
    return checksum_after(chain, (struct span){segment.bytes + segment.size - size, size});
}

/* Brings a block into view. Returns its segment, which is empty on damage. */
static struct span inflate_block(struct receipts *receipts, struct receipts_block block)
{
    enum { BEST_RATIO_OF_DEFLATE = 1032 };
    struct span bytes =
        window_read_segment(&receipts->deflated, block.deflated_offset, receipts->deflated_size);
    struct cursor cursor = cursor_over(bytes);
    struct segment segment;
    receipts->in_view = (struct extent){block.inflated_offset, 0};
    if (!segment_next(&cursor, &segment))
        return (struct span){0};
    uLongf size = cursor_varint(&segment.body);
    if (segment.body.error || size / BEST_RATIO_OF_DEFLATE > bytes.size)
        return (struct span){0};
    receipts->inflated = xreallocarray(receipts->inflated, size, 1);
    if (uncompress(receipts->inflated, &size, segment.body.next, cursor_left(&segment.body)) !=
        Z_OK)
        return (struct span){0};
    receipts->in_view.size = size;
    return bytes;
}

static bool next_block(struct receipts *receipts)
{
    struct receipts_block block = {receipts->next_block,
                                   receipts->in_view.offset + receipts->in_view.size};
    struct span segment = inflate_block(receipts, block);
    if (!segment.size)
        return false;
    *APPEND(receipts->blocks, receipts->block_count) = block;
    receipts->counts = cursor_over((struct span){receipts->inflated, receipts->in_view.size});
    receipts->next_block += segment.size;
    receipts->chain = receipts_chain_after(receipts->chain, segment);
    return true;
}

static bool report_damage(const struct receipts *receipts, struct fault *fault)
{
    return receipts->counts_path
               ? cannot_read(receipts->counts_path, "it is damaged", fault)
               : fault_set(fault, FAULT_UNUSABLE, "the list of its runs is damaged");
}

static struct run_list read_runs(struct cursor *cursor, struct scratch *scratch)
{
    size_t count = cursor_count(cursor);
    struct run *runs = SCRATCH_ARRAY(scratch, struct run, count);
    for (size_t i = 0; i < count && !cursor->error; i++) {
        runs[i] = run_read(cursor);
        if (i && runs[i].id <= runs[i - 1].id)
            cursor_fail(cursor, "the runs of a receipt are out of order");
    }
    return (struct run_list){runs, count};
}

bool receipts_next(struct receipts *receipts, struct receipt *receipt, struct extent *counts,
                   struct scratch *scratch, struct fault *fault)
{
    struct cursor *block = &receipts->counts;
    if (!cursor_left(&receipts->runs))
        return receipts->chain != receipts->expected_chain && report_damage(receipts, fault);
    if (!cursor_left(block) && !next_block(receipts))
        return report_damage(receipts, fault);
    receipt->runs = read_runs(&receipts->runs, scratch);
    receipt->summary.runs = cursor_signed(block);
    receipt->summary.sum_max = cursor_signed(block);
    receipt->left_out = scratch_copy(scratch, cursor_blob(block));
    counts->size = cursor_blob(block).size;
    counts->offset = receipts->in_view.offset + cursor_offset(block) - counts->size;
    return !(block->error || receipts->runs.error) || report_damage(receipts, fault);
}

struct span receipts_counts(struct receipts *receipts, struct extent counts)
{
    const struct extent *view = &receipts->in_view;
    if (!counts.size)
        return (struct span){0};
    if (counts.offset < view->offset || counts.offset >= view->offset + view->size) {
        size_t block = receipts->block_count - 1;
        while (receipts->blocks[block].inflated_offset > counts.offset)
            block--;
        inflate_block(receipts, receipts->blocks[block]);
    }
    if (counts.offset + counts.size > view->offset + view->size)
        return (struct span){0};
    return (struct span){receipts->inflated + (counts.offset - view->offset), counts.size};
}

void receipts_close(struct receipts *receipts)
{
    if (receipts->counts_path && receipts->deflated.fd >= 0)
        close(receipts->deflated.fd);
    window_free(&receipts->deflated);
    free(receipts->blocks);
    free(receipts->inflated);
    *receipts = (struct receipts){0};
}

/* The build's table, less the functions that have their bit set. */
static struct object without_functions(const struct object *build, struct span left_out,
                                       struct scratch *scratch)
{
    struct table_function *functions =
        SCRATCH_ARRAY(scratch, struct table_function, build->table.function_count);
    for (struct table_walk walk = table_walk(&build->table); table_next(&walk);) {
        uint32_t number = walk.function.number;
        if (!span_has_bit(left_out, number))
            functions[number] = walk.function;
    }
    struct writer writer = {.scratch = scratch};
    table_write(&writer, &build->table, functions);
    struct cursor cursor = cursor_over(writer_span(&writer));
    struct table table;
    table_read(&cursor, &table);
    return object_of_table(&table, 0);
}

bool receipt_object(const struct receipt *receipt, struct span counts, const struct object *build,
                    struct object *object, struct scratch *scratch)
{
    *object = receipt->left_out.size ? without_functions(build, receipt->left_out, scratch)
                                     : object_without_counts(build);
    object->summary = receipt->summary;
    object->packed = counts;
    struct cursor cursor = cursor_over(counts);
    return packed_check(&cursor, &object->table.shape);
}
