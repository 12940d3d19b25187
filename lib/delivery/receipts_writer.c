/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "delivery/receipts_writer.h"

#include "base/system.h"
#include "cli/memory.h"
#include "cli/names.h"
#include "delivery/destination.h"
#include "format/segment.h"
#include "store/file.h"
#include "store/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum { SEGMENT_ENTRY = 1, SEGMENT_BLOCK = 2 };

/* A program rewrites the whole trailer at each run, so only so much stays in it. */
enum { BLOCK_SIZE = 64 << 10, BYTES_FOR_A_COUNTER = 16 };

/* libgcov writes over the start of a trailer when its top-N lists grow, by 16 bytes a value and up
 * to 32 values a site. So the entry starts with some room. */
enum { ROOM_FOR_A_SITE = 512, MOST_ROOM = 4096 };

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
    const char *path = receipts_overflow_path(writer->gcda_path, writer->id, writer->block.scratch);
    writer->fd = file_create(path);
    if (writer->fd < 0) {
        writer->error = -writer->fd;
        return;
    }
    writer->overflow_path = path;
    flock(writer->fd, LOCK_EX);
    struct writer header = {.scratch = writer->block.scratch};
    segment_write_header(&header, RECEIPTS_MAGIC, RECEIPTS_VERSION);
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
        writer->chain = receipts_chain_after(writer->chain, writer_span(&writer->block));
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
    if (block->size >
        BLOCK_SIZE + (size_t)BYTES_FOR_A_COUNTER * writer->shape->start[COUNTER_KINDS])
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
    segment_write_header(body, RECEIPTS_MAGIC, RECEIPTS_VERSION);
    size_t start = segment_begin(body, SEGMENT_ENTRY);
    writer_varint(body, (writer->file_is_from_first_release ? RECEIPTS_FROM_FIRST_RELEASE : 0) |
                            (writer->has_overflowed ? RECEIPTS_OVERFLOWED : 0));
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
    writer_bytes(body, RECEIPTS_MAGIC, SEGMENT_MAGIC_SIZE);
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
    size_t length = strlen(path) - strlen(RECEIPTS_SUFFIX) - RECEIPTS_ID_DIGITS - 1;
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
        segment_has_magic((struct span){start, sizeof start}, RECEIPTS_MAGIC) &&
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
            strlen(entry->d_name) > strlen(RECEIPTS_SUFFIX) + RECEIPTS_ID_DIGITS)
            remove_if_orphan(PATH_JOIN(&scratch, folder, "/", entry->d_name), &scratch);
        scratch_rewind(&scratch, (struct scratch_mark){0});
    }
    scratch_release(&scratch);
    closedir(stream);
}
