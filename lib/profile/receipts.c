/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "profile/receipts.h"

#include "base/checksum.h"
#include "cli/memory.h"
#include "cli/names.h"
#include "cli/walk.h"
#include "format/dyn.h"
#include "format/segment.h"
#include "profile/reader.h"
#include "store/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { VERSION = 1, SEGMENT_RECEIPT = 1, SEGMENT_INDEX = 2 };
enum { HEADER_SIZE = SEGMENT_MAGIC_SIZE + 4, FOOTER_SIZE = 8 };

static void list(struct receipts *receipts, struct receipt receipt)
{
    index_add(&receipts->by_id, receipt.id, receipts->count);
    *APPEND(receipts->items, receipts->count) = receipt;
}

/* A cursor over part of the file, which is cut short if that cannot be read. */
static struct cursor read_part(int fd, uint64_t offset, uint64_t size, struct scratch *scratch)
{
    uint8_t *bytes = scratch_take(scratch, size, 1);
    size_t done = 0;
    for (ssize_t got = 1; got > 0 && done<size; done += got> 0 ? (size_t)got : 0)
        got = pread(fd, bytes + done, size - done, (off_t)(offset + done));
    return cursor_over((struct span){bytes, done});
}

static bool read_segment(int fd, const struct receipt *place, uint32_t id, struct cursor *body,
                         struct scratch *scratch, struct fault *fault)
{
    struct cursor cursor = read_part(fd, place->offset, place->size, scratch);
    struct segment segment;
    if (!segment_next(&cursor, &segment) || segment.id != id)
        return fault_at(fault, place->offset,
                        cursor.error ? cursor.error : "a segment is out of place");
    *body = segment.body;
    return true;
}

static bool read_index(struct receipts *receipts, uint64_t size, struct scratch *scratch,
                       struct fault *fault)
{
    struct cursor cursor = read_part(receipts->fd, 0, HEADER_SIZE + FOOTER_SIZE, scratch);
    if (!segment_read_header(&cursor, RECEIPTS_MAGIC, VERSION))
        return fault_of_cursor(fault, &cursor);
    uint64_t end = size - FOOTER_SIZE;
    cursor = read_part(receipts->fd, end, FOOTER_SIZE, scratch);
    uint64_t start = cursor_u64(&cursor);
    if (start > end)
        return fault_at(fault, end, "the index lies outside the file");
    struct receipt place = {.offset = start, .size = end - start};
    if (!read_segment(receipts->fd, &place, SEGMENT_INDEX, &cursor, scratch, fault))
        return false;

    uint64_t offset = HEADER_SIZE;
    for (uint32_t left = cursor_count(&cursor); left && !cursor.error; left--) {
        struct receipt receipt = {.id = cursor_u64(&cursor), .offset = offset};
        receipt.size = cursor_u64(&cursor);
        receipt.status_mark = cursor_u64(&cursor);
        receipt.contents_mark = cursor_u64(&cursor);
        if (offset > start || receipt.size > start - offset)
            return fault_at(fault, start, "a receipt lies outside the file");
        offset += receipt.size;
        list(receipts, receipt);
    }
    return !cursor.error || fault_at(fault, start, cursor.error);
}

bool receipts_open(struct receipts *receipts, const char *path, struct fault *fault)
{
    int fd = file_open(path, O_RDONLY);
    if (fd == -ENOENT)
        return true;
    receipts->fd = fd < 0 ? 0 : fd;
    struct stat status = {0};
    int error = fd < 0 ? -fd : file_status(fd, &status);
    if (error)
        return fault_set(fault, FAULT_UNUSABLE, "cannot read it: %s", strerror(error));
    struct scratch scratch = heap_scratch();
    bool done = read_index(receipts, (uint64_t)status.st_size, &scratch, fault);
    scratch_release(&scratch);
    return done;
}

const struct receipt *receipts_find(const struct receipts *receipts, uint64_t id)
{
    struct index_search search = index_search(&receipts->by_id, id);
    return index_next(&search) ? &receipts->items[search.item] : NULL;
}

bool receipts_read(const struct receipts *receipts, const struct receipt *receipt,
                   struct span *body, struct scratch *scratch, struct fault *fault)
{
    struct cursor cursor = {0};
    bool done = read_segment(receipts->fd, receipt, SEGMENT_RECEIPT, &cursor, scratch, fault);
    *body = (struct span){cursor.next, done ? cursor_left(&cursor) : 0};
    return done;
}

void receipts_close(struct receipts *receipts)
{
    if (receipts->fd)
        close(receipts->fd);
    free(receipts->items);
    index_free(&receipts->by_id);
    scratch_release(&receipts->scratch);
    *receipts = (struct receipts){0};
}

static uint64_t status_mark(const char *path, uint64_t size, int64_t modified)
{
    uint64_t name = index_hash_text(name_base(path));
    return checksum_after(checksum_after(name + size, (struct span){0}) + (uint64_t)modified,
                          (struct span){0});
}

struct receipt receipt_of(uint64_t id, const struct input *input, bool sealed)
{
    return (struct receipt){
        .id = id,
        .status_mark = sealed ? status_mark(input->path, input->contents.size, input->modified) : 0,
        .contents_mark = checksum(input->contents),
    };
}

static uint64_t end_of(const struct receipts *written)
{
    if (!written->count)
        return HEADER_SIZE;
    const struct receipt *last = &written->items[written->count - 1];
    return last->offset + last->size;
}

/* The header goes before whatever is written first. */
static size_t begin(struct writer *writer, const struct receipts *written, uint32_t id)
{
    if (!written->count)
        segment_write_header(writer, RECEIPTS_MAGIC, VERSION);
    return segment_begin(writer, id);
}

void receipts_write(FILE *out, struct receipts *written, struct receipt receipt, struct span body)
{
    if (!written->scratch.source)
        written->scratch = heap_scratch();
    struct writer writer = {.scratch = &written->scratch};
    size_t start = begin(&writer, written, SEGMENT_RECEIPT);
    writer_bytes(&writer, body.bytes, body.size);
    segment_finish(&writer, start);
    fwrite(writer.bytes, 1, writer.size, out);
    receipt.offset = end_of(written);
    receipt.size = writer.size - start;
    list(written, receipt);
    scratch_rewind(&written->scratch, (struct scratch_mark){0});
}

void receipts_write_index(FILE *out, const struct receipts *written)
{
    struct scratch scratch = heap_scratch();
    struct writer writer = {.scratch = &scratch};
    size_t start = begin(&writer, written, SEGMENT_INDEX);
    writer_varint(&writer, written->count);
    for (size_t i = 0; i < written->count; i++) {
        const struct receipt *receipt = &written->items[i];
        writer_u64(&writer, receipt->id);
        writer_u64(&writer, receipt->size);
        writer_u64(&writer, receipt->status_mark);
        writer_u64(&writer, receipt->contents_mark);
    }
    segment_finish(&writer, start);
    segment_write_end(&writer);
    writer_u64(&writer, end_of(written));
    fwrite(writer.bytes, 1, writer.size, out);
    scratch_release(&scratch);
}

static bool has_changed(const struct receipts *receipts, const struct index *statuses,
                        const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    struct index_search search =
        index_search(statuses, status_mark(path, (uint64_t)status.st_size, input_time_of(&status)));
    if (index_next(&search))
        return false;

    const struct receipt *receipt = receipts_find(receipts, reader_peek_id(path));
    struct scratch scratch = heap_scratch();
    struct span contents;
    bool changed = !receipt || file_load(path, &scratch, &contents) != 0 ||
                   checksum(contents) != receipt->contents_mark;
    scratch_release(&scratch);
    return changed;
}

bool spool_has_undelivered(const char *spool)
{
    struct receipts receipts = {0};
    struct fault fault = {0};
    char *path = name_join(spool, RECEIPTS_FILE);
    receipts_open(&receipts, path, &fault);
    fault_clear(&fault);
    free(path);
    struct index statuses = {0};
    for (size_t i = 0; i < receipts.count; i++)
        if (receipts.items[i].status_mark)
            index_add(&statuses, receipts.items[i].status_mark, i);

    static const char *const suffixes[] = {DYN_SUFFIX, NULL};
    struct operands operands = {0};
    operands_add_path(&operands, spool, 1);
    struct walk *walk = walk_open(&operands, suffixes, NULL);
    bool found = false;
    for (struct walk_entry entry; !found && walk_next(walk, &entry); free(entry.path))
        found = entry.in_folder && !entry.error && has_changed(&receipts, &statuses, entry.path);
    walk_close(walk);
    operands_free(&operands);
    index_free(&statuses);
    receipts_close(&receipts);
    return found;
}
