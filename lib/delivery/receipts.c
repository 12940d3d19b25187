/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "delivery/receipts.h"

#include "base/checksum.h"
#include "base/system.h"
#include "cli/memory.h"
#include "cli/names.h"
#include "delivery/destination.h"
#include "format/segment.h"
#include "store/file.h"
#include "store/path.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define MAGIC "\211arcRUN\n"

enum { VERSION = 1, HEADER_SIZE = SEGMENT_MAGIC_SIZE + 4, ID_DIGITS = 16 };
enum { SEGMENT_ENTRY = 1, SEGMENT_BLOCK = 2, BLOCK_SIZE = 64 << 10 };
enum { FROM_FIRST_RELEASE = 1, OVERFLOWED = 2 };

/* libgcov writes over the start of a trailer when its top-N lists grow, by 16 bytes a value and up
 * to 32 values a site. So the entry starts with some room. */
enum { ROOM_FOR_A_SITE = 512, MOST_ROOM = 4096 };

static const char *overflow_path(const char *gcda_path, uint64_t id, struct scratch *scratch)
{
    return PATH_JOIN(scratch, gcda_path, ".", path_hex(scratch, id, ID_DIGITS), RECEIPTS_SUFFIX);
}

/* The entry is found by its magic number, so that it outlives the rest of a trailer. */
static struct span find_entry(struct span file, const struct gcda *gcda)
{
    struct span place = gcda->trailer.state == TRAILER_NONE ? file : gcda->trailer.entries;
    const uint8_t *start =
        place.size ? memmem(place.bytes, place.size, MAGIC, SEGMENT_MAGIC_SIZE) : NULL;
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
    *receipts = (struct receipts){
        .file_is_from_first_release = !trailer_epoch(gcda->trailer.entries), .window.fd = -1};
    struct cursor cursor = cursor_over(find_entry(file, gcda));
    if (!cursor_left(&cursor))
        return true;
    struct segment entry;
    if (!segment_read_header(&cursor, MAGIC, VERSION) || !segment_next(&cursor, &entry))
        return fault_set(fault, FAULT_UNUSABLE, "the list of its runs %s",
                         gcda->trailer.state == TRAILER_NONE
                             ? "was overwritten by a program that is linked with libgcov"
                             : "is damaged, or is from a newer arctally");
    uint64_t flags = cursor_varint(&entry.body);
    receipts->are_present = read_is_same_file(&entry.body, stored);
    receipts->file_is_from_first_release = receipts->are_present && flags & FROM_FIRST_RELEASE;
    if (!receipts->are_present)
        return true;
    if (!(flags & OVERFLOWED)) {
        receipts->window.bytes = cursor_blob(&entry.body);
        receipts->block = cursor_over(receipts->window.bytes);
        return !entry.body.error || fault_of_cursor(fault, &entry.body);
    }
    uint64_t id = cursor_u64(&entry.body);
    receipts->expected_chain = cursor_u64(&entry.body);
    if (!id)
        return fault_set(fault, FAULT_UNUSABLE,
                         "-o made it outside its build folder, from too many runs to list in it");
    receipts->overflow_path = overflow_path(gcda_path, id, scratch);
    return open_overflow(receipts, fault);
}

/* A segment ends with its checksum. */
static uint64_t chain_after(uint64_t chain, struct span segment)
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
    receipts->chain = chain_after(receipts->chain, bytes);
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

static void append_to_overflow(struct receipts_writer *writer, struct span bytes)
{
    if (!writer->error)
        writer->error = file_write(writer->fd, bytes, writer->size);
    writer->size += bytes.size;
}

/* Its lock tells receipts_remove_orphans that the file is in the making. */
static void create_overflow(struct receipts_writer *writer)
{
    writer->id = system_random();
    const char *path = overflow_path(writer->gcda_path, writer->id, writer->block.scratch);
    writer->fd = file_create(path);
    if (writer->fd < 0) {
        writer->error = -writer->fd;
        return;
    }
    writer->overflow_path = path;
    flock(writer->fd, LOCK_EX);
    struct writer header = {.scratch = writer->block.scratch};
    segment_write_header(&header, MAGIC, VERSION);
    append_to_overflow(writer, writer_span(&header));
}

static void flush_block(struct receipts_writer *writer)
{
    if (!writer->has_overflowed && !writer->drops_overflow)
        create_overflow(writer);
    writer->has_overflowed = true;
    if (writer->overflow_path && writer->block.size) {
        segment_finish(&writer->block, 0);
        append_to_overflow(writer, writer_span(&writer->block));
        writer->chain = chain_after(writer->chain, writer_span(&writer->block));
    }
    writer->block.size = 0;
}

void receipts_add(struct receipts_writer *writer, const struct receipt *receipt, struct span counts)
{
    struct writer *block = &writer->block;
    if (!block->size)
        segment_begin(block, SEGMENT_BLOCK);
    writer_varint(block, receipt->runs.count);
    for (size_t i = 0; i < receipt->runs.count; i++)
        run_write(block, &receipt->runs.items[i]);
    writer_signed(block, receipt->summary.runs);
    writer_signed(block, receipt->summary.sum_max);
    writer_blob(block, receipt->left_out);
    writer_blob(block, counts);
    if (block->size > BLOCK_SIZE)
        flush_block(writer);
}

static void write_room(struct writer *body, const struct tally_shape *shape)
{
    size_t sites = (shape->start[COUNTER_INDIRECT + 1] - shape->start[COUNTER_TOPN]) / TOPN_WORDS;
    size_t size = sites < MOST_ROOM / ROOM_FOR_A_SITE ? sites * ROOM_FOR_A_SITE : MOST_ROOM;
    writer_bytes(body, scratch_take(body->scratch, size, 1), size);
}

static void write_entry(struct writer *body, const struct receipts_writer *writer,
                        const struct object *object)
{
    enum { SEGMENT_HEAD_SIZE = 12 };
    segment_write_header(body, MAGIC, VERSION);
    size_t start = segment_begin(body, SEGMENT_ENTRY);
    writer_varint(body, (writer->file_is_from_first_release ? FROM_FIRST_RELEASE : 0) |
                            (writer->has_overflowed ? OVERFLOWED : 0));
    writer_u32(body, object->table.checksum);
    writer_varint(body, object->table.function_count);
    writer_signed(body, object->summary.runs < UINT32_MAX ? object->summary.runs : UINT32_MAX);
    writer_signed(body, object_work(object));
    if (writer->has_overflowed) {
        writer_u64(body, writer->id);
        writer_u64(body, writer->chain);
    } else {
        struct cursor block = cursor_over(writer_span(&writer->block));
        cursor_span(&block, SEGMENT_HEAD_SIZE);
        writer_blob(body, cursor_span(&block, cursor_left(&block)));
    }
    segment_finish(body, start);
    /* This one shows that there was an entry, after its start has been overwritten. */
    writer_bytes(body, MAGIC, SEGMENT_MAGIC_SIZE);
}

int receipts_finish(struct receipts_writer *writer, const struct object *object,
                    struct writer *entries)
{
    if (writer->has_overflowed)
        flush_block(writer);
    if (writer->overflow_path && !writer->error)
        writer->error =
            fdatasync(writer->fd) == 0 ? destination_sync_name(writer->overflow_path) : errno;

    struct writer body = {.scratch = entries->scratch};
    writer_reserve(&body, MOST_ROOM + writer->block.size);
    write_room(&body, &object->table.shape);
    write_entry(&body, writer, object);
    writer_varint(entries, TRAILER_RECEIPTS);
    writer_blob(entries, writer_span(&body));
    return writer->error;
}

void receipts_end(struct receipts_writer *writer, bool is_named)
{
    if (!writer->overflow_path)
        return;
    if (!is_named)
        file_remove(writer->overflow_path);
    close(writer->fd);
    writer->overflow_path = NULL;
}

struct span receipt_left_out(const struct table *table, struct scratch *scratch)
{
    size_t size = (table->function_count + 7) / 8;
    uint8_t *bits = NULL;
    for (struct table_walk walk = table_walk(table); table_next(&walk);) {
        if (!function_is_left_out(&walk.function))
            continue;
        bits = bits ? bits : scratch_take(scratch, size, 1);
        bits[walk.function.number / 8] |= (uint8_t)(1 << walk.function.number % 8);
    }
    return (struct span){bits, bits ? size : 0};
}

/* `path` is NAME.gcda.ID.receipts. In doubt, the answer is yes. */
static bool is_named_by_gcda(const char *path, struct scratch *scratch)
{
    size_t length = strlen(path) - strlen(RECEIPTS_SUFFIX) - ID_DIGITS - 1;
    char *end;
    struct writer id = {.scratch = scratch};
    writer_u64(&id, strtoull(path + length + 1, &end, 16));
    const char *gcda_path = path_prefix(scratch, path, length);
    if (strcmp(end, RECEIPTS_SUFFIX) != 0 || !name_ends_with(gcda_path, ".gcda"))
        return true;
    struct span file;
    int error = file_load(gcda_path, scratch, &file);
    return error ? error != ENOENT : file.size && memmem(file.bytes, file.size, id.bytes, id.size);
}

static void remove_if_orphan(const char *path, struct scratch *scratch)
{
    int fd = file_open(path, O_RDONLY | O_NOFOLLOW);
    if (fd < 0)
        return;
    uint8_t start[SEGMENT_MAGIC_SIZE];
    if (!file_read_at(fd, start, sizeof start, 0) &&
        segment_has_magic((struct span){start, sizeof start}, MAGIC) &&
        flock(fd, LOCK_SH | LOCK_NB) == 0 && !is_named_by_gcda(path, scratch))
        file_remove(path);
    close(fd);
}

void receipts_remove_orphans(const char *folder)
{
    DIR *stream = opendir(folder);
    if (!stream)
        return;
    struct scratch scratch = heap_scratch();
    for (struct dirent *entry; (entry = readdir(stream));) {
        if (name_ends_with(entry->d_name, RECEIPTS_SUFFIX) &&
            strlen(entry->d_name) > strlen(RECEIPTS_SUFFIX) + ID_DIGITS)
            remove_if_orphan(PATH_JOIN(&scratch, folder, "/", entry->d_name), &scratch);
        scratch_rewind(&scratch, (struct scratch_mark){0});
    }
    scratch_release(&scratch);
    closedir(stream);
}
