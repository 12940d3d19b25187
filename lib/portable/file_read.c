/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "portable/file.h"

#include "base/checksum.h"
#include "format/segment.h"
#include "profile/dpi.h"

#include <string.h>

enum key_kind { KEY_SOURCE = 1, KEY_NAME, KEY_DIGEST };

static uint64_t key_of_text(enum key_kind kind, const char *text)
{
    return checksum_after(kind, (struct span){(const uint8_t *)text, strlen(text)});
}

uint64_t portable_key_of_source(const char *path)
{
    return key_of_text(KEY_SOURCE, basename(path));
}

uint64_t portable_key_of_name(const char *name)
{
    return key_of_text(KEY_NAME, name);
}

uint64_t portable_key_of_digest(uint32_t digest)
{
    return checksum_number(KEY_DIGEST, digest);
}

uint32_t portable_page_of(uint64_t key, uint32_t page_count)
{
    return (uint32_t)(key >> 32) % page_count;
}

uint32_t portable_slot_of(uint64_t key)
{
    return (uint32_t)(key >> 8) % PORTABLE_PAGE_RANGE;
}

static bool next_segment(struct cursor *cursor, uint32_t id, struct cursor *body)
{
    struct segment segment;
    if (!segment_next(cursor, &segment) || segment.id != id)
        return cursor_fail(cursor, "a segment is out of place");
    *body = segment.body;
    return true;
}

bool portable_open(struct portable_file *file, struct span bytes)
{
    *file = (struct portable_file){.cursor = cursor_over(bytes)};
    struct cursor cursor = file->cursor, head = {0}, offsets = {0};
    segment_read_header(&cursor, DPI_MAGIC, DPI_PORTABLE_VERSION);
    if (next_segment(&cursor, PORTABLE_HEAD, &head)) {
        file->id = cursor_u64(&head);
        uint64_t size = cursor_u64(&head);
        file->summary.runs = (int64_t)cursor_u64(&head);
        file->summary.sum_max = (int64_t)cursor_u64(&head);
        file->page_count = cursor_u32(&head);
        file->part_count = cursor_u32(&head);
        if (cursor_join(&cursor, &head) && size != bytes.size)
            cursor_fail_at(&cursor, size < bytes.size ? size : bytes.size,
                           size < bytes.size ? "there are bytes after the last segment"
                                             : "the file is cut short");
    }
    if (next_segment(&cursor, PORTABLE_OFFSETS, &offsets)) {
        size_t count = (size_t)file->page_count + file->part_count;
        file->offsets = cursor_span(&offsets, count * sizeof(uint32_t));
        if (cursor_join(&cursor, &offsets) && !file->page_count)
            cursor_fail(&cursor, "the index is missing");
    }
    return cursor_join(&file->cursor, &cursor);
}

bool portable_verify_checksums(struct portable_file *file)
{
    struct cursor cursor = file->cursor;
    segment_read_header(&cursor, DPI_MAGIC, DPI_PORTABLE_VERSION);
    for (struct segment segment; segment_next(&cursor, &segment);)
        continue;
    return cursor_join(&file->cursor, &cursor);
}

/* `place` counts the pages, and then the parts. */
static bool find_segment(struct portable_file *file, size_t place, uint32_t id, struct cursor *body)
{
    struct cursor offsets = cursor_over(file->offsets), cursor = file->cursor;
    cursor_span(&offsets, place * sizeof(uint32_t));
    cursor_span(&cursor, cursor_u32(&offsets));
    return next_segment(&cursor, id, body) || cursor_join(&file->cursor, &cursor);
}

bool portable_read_page(struct portable_file *file, uint32_t number, struct portable_page *page,
                        struct scratch *scratch)
{
    *page = (struct portable_page){0};
    struct cursor body = {0};
    if (!find_segment(file, number, PORTABLE_PAGE, &body))
        return false;
    uint32_t count = cursor_count(&body), slot = 0;
    page->entries = SCRATCH_ARRAY(scratch, struct portable_entry, count);
    for (uint32_t i = 0; i < count; i++) {
        slot += cursor_below(&body, PORTABLE_PAGE_RANGE - slot);
        page->entries[i] = (struct portable_entry){slot, cursor_below(&body, file->part_count)};
    }
    page->count = body.error ? 0 : count;
    return cursor_join(&file->cursor, &body);
}

bool portable_read_part(struct portable_file *file, uint32_t number, struct portable_part *part,
                        struct scratch *scratch)
{
    *part = (struct portable_part){.source = ""};
    struct cursor body = {0};
    if (!find_segment(file, (size_t)file->page_count + number, PORTABLE_PART, &body))
        return false;
    portable_part_read(&body, part, scratch);
    return cursor_join(&file->cursor, &body);
}

bool portable_read_all(struct portable_file *file, struct portable_sum *sum)
{
    const char *last_unit = NULL;
    for (uint32_t i = 0; i < file->part_count; i++) {
        struct portable_part part;
        if (!portable_read_part(file, i, &part, &sum->scratch))
            return false;
        if (!part.is_shared && (!last_unit || strcmp(last_unit, part.source) != 0))
            portable_sum_add_unit(sum,
                                  (struct portable_unit){last_unit = part.source, part.summary});
        for (uint32_t j = 0; j < part.function_count; j++)
            portable_sum_add_function(sum, &part.functions[j]);
    }
    return portable_verify_checksums(file);
}
