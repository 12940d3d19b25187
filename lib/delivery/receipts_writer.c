/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "delivery/receipts_writer.h"

#include "base/checksum.h"
#include "base/system.h"
#include "cli/memory.h"
#include "cli/save.h"
#include "delivery/destination.h"
#include "format/segment.h"
#include "store/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>
#include <zlib.h>

enum { SEGMENT_ENTRY = 1, SEGMENT_BLOCK = 2 };
enum { BLOCK_SIZE = 64 << 10 };

/* A program rewrites the whole trailer at each run, so only so many bytes stay in it. */
enum { MOST_FOR_RUNS = 8 << 10, MOST_FOR_COUNTS = 32 << 10, MORE_FOR_A_COUNTER = 16 };

/* libgcov writes over the start of a trailer when its top-N lists grow, by 16 bytes a value and up
 * to 32 values a site. So the entry starts with some room. */
enum { ROOM_FOR_A_SITE = 512, MOST_ROOM = 4096 };

struct receipts_writer receipts_begin(const char *gcda_path, const struct tally_shape *shape,
                                      struct scratch *scratch)
{
    struct receipts_writer writer = {
        gcda_path, MOST_FOR_COUNTS + (size_t)MORE_FOR_A_COUNTER * shape->start[COUNTER_KINDS],
        .runs_fd = -1, .counts_fd = -1};
    writer.runs = writer.block = writer.deflated = (struct writer){.scratch = scratch};
    segment_write_header(&writer.runs, RECEIPTS_MAGIC, RECEIPTS_VERSION);
    return writer;
}

static void append_to_side_file(struct receipts_writer *writer, struct span bytes)
{
    if (!writer->error)
        writer->error = file_write(writer->counts_fd, bytes, writer->counts_size);
    writer->counts_size += bytes.size;
}

static void create_side_file(struct receipts_writer *writer)
{
    struct writer header = {.scratch = writer->block.scratch};
    writer->counts_id = system_random();
    writer->counts_path =
        receipts_counts_path(writer->gcda_path, writer->counts_id, header.scratch);
    writer->counts_fd = file_create(writer->counts_path);
    if (writer->counts_fd < 0)
        writer->error = -writer->counts_fd;
    else
        flock(writer->counts_fd, LOCK_EX);
    segment_write_header(&header, RECEIPTS_MAGIC, RECEIPTS_VERSION);
    append_to_side_file(writer, writer_span(&header));
}

static void deflate_block(struct receipts_writer *writer)
{
    struct writer *out = &writer->deflated;
    uLongf size = compressBound(writer->block.size);
    size_t before = out->size, start = segment_begin(out, SEGMENT_BLOCK);
    writer_varint(out, writer->block.size);
    writer_reserve(out, size);
    if (compress2(out->bytes + out->size, &size, writer->block.bytes, writer->block.size,
                  Z_BEST_SPEED) != Z_OK)
        out_of_memory();
    out->size += size;
    segment_finish(out, start);
    writer->chain =
        receipts_chain_after(writer->chain, (struct span){out->bytes + before, out->size - before});
    writer->block.size = 0;

    /* One block always stays, so that a sum with -o has no random name in it. */
    if (!writer->counts_path && before && out->size > writer->most_in_gcda)
        create_side_file(writer);
    if (writer->counts_path) {
        append_to_side_file(writer, writer_span(out));
        out->size = 0;
    }
}

void receipts_add(struct receipts_writer *writer, const struct receipt *receipt, struct span counts)
{
    writer_varint(&writer->runs, receipt->runs.count);
    for (size_t i = 0; i < receipt->runs.count; i++)
        run_write(&writer->runs, &receipt->runs.items[i]);
    struct writer *block = &writer->block;
    writer_signed(block, receipt->summary.runs);
    writer_signed(block, receipt->summary.sum_max);
    writer_blob(block, receipt->left_out);
    writer_blob(block, counts);
    if (block->size > BLOCK_SIZE)
        deflate_block(writer);
}

/* Returns a descriptor with a shared lock, if the file is there and has these bytes. Else -1. */
static int hold_file(const char *path, struct span bytes)
{
    int fd = file_open(path, O_RDONLY);
    if (fd < 0)
        return -1;
    flock(fd, LOCK_SH);
    struct scratch scratch = heap_scratch();
    struct span found;
    bool is_same = !file_load(path, &scratch, &found) && found.size == bytes.size &&
                   memcmp(found.bytes, bytes.bytes, bytes.size) == 0;
    scratch_release(&scratch);
    if (!is_same)
        close(fd);
    return is_same ? fd : -1;
}

/* Another .gcda may have the same list. And until it is locked, another merge may remove it. */
static int share_runs(struct receipts_writer *writer)
{
    enum { MOST_ATTEMPTS = 8 };
    struct span runs = writer_span(&writer->runs);
    const char *path = receipts_runs_path(writer->gcda_path, checksum(runs), writer->runs.scratch);
    int error = 0;
    for (int attempts = 0; !error && (writer->runs_fd = hold_file(path, runs)) < 0; attempts++) {
        error = attempts == MOST_ATTEMPTS ? EIO : save_file(path, runs);
        error = error ? error : destination_sync_name(path);
    }
    return error;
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
    segment_write_header(body, RECEIPTS_MAGIC, RECEIPTS_VERSION);
    size_t start = segment_begin(body, SEGMENT_ENTRY);
    writer_varint(body, (writer->file_is_from_first_release ? RECEIPTS_FROM_FIRST_RELEASE : 0) |
                            (writer->counts_path ? RECEIPTS_COUNTS_IN_SIDE_FILE : 0) |
                            (writer->runs_fd >= 0 ? RECEIPTS_RUNS_IN_SIDE_FILE : 0));
    writer_u32(body, object->table.checksum);
    writer_varint(body, object->table.function_count);
    writer_signed(body, object->summary.runs < UINT32_MAX ? object->summary.runs : UINT32_MAX);
    writer_signed(body, object_work(object));
    struct cursor runs = cursor_over(writer_span(&writer->runs));
    cursor_span(&runs, RECEIPTS_HEADER_SIZE);
    if (writer->runs_fd >= 0)
        writer_u64(body, checksum(writer_span(&writer->runs)));
    else
        writer_blob(body, cursor_span(&runs, cursor_left(&runs)));
    writer_u64(body, writer->chain);
    if (writer->counts_path)
        writer_u64(body, writer->counts_id);
    else
        writer_blob(body, writer_span(&writer->deflated));
    segment_finish(body, start);
    /* This one shows that there was an entry, after its start has been overwritten. */
    writer_bytes(body, RECEIPTS_MAGIC, SEGMENT_MAGIC_SIZE);
}

int receipts_finish(struct receipts_writer *writer, const struct object *object,
                    struct writer *entries)
{
    if (writer->block.size)
        deflate_block(writer);
    if (writer->counts_path && !writer->error)
        writer->error =
            fdatasync(writer->counts_fd) == 0 ? destination_sync_name(writer->counts_path) : errno;
    if (writer->runs.size > MOST_FOR_RUNS && !writer->error)
        writer->error = share_runs(writer);

    struct writer body = {.scratch = entries->scratch};
    write_room(&body, &object->table.shape);
    write_entry(&body, writer, object);
    writer_varint(entries, TRAILER_RECEIPTS);
    writer_blob(entries, writer_span(&body));
    return writer->error;
}

void receipts_end(struct receipts_writer *writer, bool is_named)
{
    if (writer->counts_fd >= 0 && !is_named)
        file_remove(writer->counts_path);
    if (writer->counts_fd >= 0)
        close(writer->counts_fd);
    if (writer->runs_fd >= 0)
        close(writer->runs_fd);
    writer->counts_fd = writer->runs_fd = -1;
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
