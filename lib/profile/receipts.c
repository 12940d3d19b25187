/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "profile/receipts.h"

#include "base/checksum.h"
#include "cli/memory.h"
#include "counts/packed.h"
#include "format/segment.h"
#include "store/file.h"
#include "store/path.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { HEADER_SIZE = SEGMENT_MAGIC_SIZE + 4 };

const char *receipts_overflow_path(const char *gcda_path, uint64_t id, struct scratch *scratch)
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

static bool open_overflow(struct receipts *receipts, struct fault *fault)
{
    struct stat status = {0};
    int fd = file_open(receipts->overflow_path, O_RDONLY);
    int error = fd < 0 ? -fd : file_status(fd, &status);
    receipts->window.fd = fd;
    if (error)
        return fault_set(fault, FAULT_UNUSABLE, "the list of its runs is in %s: %s",
                         receipts->overflow_path, strerror(error));
    receipts->overflow_size = (uint64_t)status.st_size;
    receipts->next_block = HEADER_SIZE;
    return true;
}

bool receipts_open(struct receipts *receipts, const char *gcda_path, struct span file,
                   const struct gcda *gcda, const struct object *stored, struct scratch *scratch,
                   struct fault *fault)
{
    uint64_t epoch = trailer_epoch(gcda->trailer.entries);
    *receipts = (struct receipts){.file_is_from_first_release = !epoch || epoch & EPOCH_CAME_LATER,
                                  .window.fd = -1};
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
    if (!receipts->are_present)
        return true;
    if (!(flags & RECEIPTS_OVERFLOWED)) {
        receipts->window.bytes = cursor_blob(&entry.body);
        receipts->block = cursor_over(receipts->window.bytes);
        return !entry.body.error || fault_of_cursor(fault, &entry.body);
    }
    uint64_t id = cursor_u64(&entry.body);
    receipts->expected_chain = cursor_u64(&entry.body);
    if (!id)
        return fault_set(fault, FAULT_UNUSABLE,
                         "-o made it outside its build folder, from too many runs to list in it");
    receipts->overflow_path = receipts_overflow_path(gcda_path, id, scratch);
    return open_overflow(receipts, fault);
}

/* A segment ends with its checksum. */
uint64_t receipts_chain_after(uint64_t chain, struct span segment)
{
    size_t size = sizeof(uint64_t);
    return checksum_after(chain, (struct span){segment.bytes + segment.size - size, size});
}

static bool next_block(struct receipts *receipts, struct fault *fault)
{
    if (!receipts->overflow_path)
        return false;
    uint64_t offset = receipts->next_block;
    if (offset == receipts->overflow_size && receipts->chain == receipts->expected_chain)
        return false;
    struct span bytes = window_read_segment(&receipts->window, offset, receipts->overflow_size);
    struct cursor cursor = cursor_over(bytes);
    struct segment segment;
    if (!segment_next(&cursor, &segment))
        return fault_set(fault, FAULT_UNUSABLE,
                         "the list of its runs, %s, is damaged at offset %zu",
                         receipts->overflow_path, (size_t)offset);
    receipts->block = segment.body;
    receipts->block_offset = offset;
    receipts->next_block += bytes.size;
    receipts->chain = receipts_chain_after(receipts->chain, bytes);
    return true;
}

bool receipts_next(struct receipts *receipts, struct receipt *receipt, struct extent *counts,
                   struct scratch *scratch, struct fault *fault)
{
    struct cursor *block = &receipts->block;
    while (!cursor_left(block))
        if (!next_block(receipts, fault))
            return false;
    receipt->runs.count = cursor_count(block);
    receipt->runs.items = SCRATCH_ARRAY(scratch, struct run, receipt->runs.count);
    for (size_t i = 0; i < receipt->runs.count; i++) {
        receipt->runs.items[i] = run_read(block);
        if (i && receipt->runs.items[i].id <= receipt->runs.items[i - 1].id)
            cursor_fail(block, "the runs of a receipt are out of order");
    }
    receipt->summary.runs = cursor_signed(block);
    receipt->summary.sum_max = cursor_signed(block);
    receipt->left_out = scratch_copy(scratch, cursor_blob(block));
    counts->size = cursor_blob(block).size;
    counts->offset = receipts->block_offset + cursor_offset(block) - counts->size;
    return !block->error || fault_of_cursor(fault, block);
}

void receipts_close(struct receipts *receipts)
{
    if (receipts->overflow_path && receipts->window.fd >= 0)
        close(receipts->window.fd);
    window_free(&receipts->window);
    receipts->window.fd = -1;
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
