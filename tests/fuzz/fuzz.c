/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "tests/fuzz/fuzz.h"

#include "base/checksum.h"
#include "cli/memory.h"
#include "dump/schema.h"
#include "format/segment.h"
#include "merging/exclude.h"
#include "print/text.h"
#include "profile/dpi.h"
#include "profile/reader.h"
#include "profile/rename.h"
#include "profile/scale.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_WORDS = 1 << 12, SEGMENT_HEAD = 12, SEGMENT_TAIL = 8 };

bool __real_segment_next(struct cursor *cursor, struct segment *segment);
bool __wrap_segment_next(struct cursor *cursor, struct segment *segment);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* Puts each segment's checksum right just before it is checked, or no mutation would get past. */
bool __wrap_segment_next(struct cursor *cursor, struct segment *segment)
{
    struct cursor ahead = *cursor;
    cursor_u32(&ahead);
    size_t size = cursor_span(&ahead, cursor_u64(&ahead)).size;
    struct writer tail = {.bytes = (uint8_t *)cursor_span(&ahead, SEGMENT_TAIL).bytes,
                          .capacity = SEGMENT_TAIL};
    if (!ahead.error)
        writer_u64(&tail, checksum((struct span){cursor->next, SEGMENT_HEAD + size}));
    return __real_segment_next(cursor, segment);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    uint8_t *copy = memcpy(xcalloc(size, 1), bytes, size);
    struct scratch scratch = heap_scratch();
    fuzz((struct span){copy, size}, &scratch);
    scratch_release(&scratch);
    free(copy);
    return 0;
}

bool fuzz_is_small(const struct table *table)
{
    return table->shape.start[COUNTER_KINDS] <= MOST_WORDS;
}

static void check_gcda(const struct object *object, struct scratch *scratch)
{
    struct writer writer = {.scratch = scratch};
    gcda_write(&writer, &object->table, &object->tally, object->summary, (struct span){0});
    struct cursor cursor = cursor_over(writer_span(&writer));
    struct gcda gcda;
    if (!gcda_open(&cursor, &gcda) || gcda.trailer.state != TRAILER_SEALED)
        abort();
}

static void check_dpi(const struct profile *profile, struct scratch *scratch)
{
    char *bytes;
    size_t size;
    FILE *out = open_memstream(&bytes, &size);
    dpi_write(out, profile);
    fclose(out);
    struct cursor cursor = cursor_over((struct span){(uint8_t *)bytes, size});
    struct contents contents = {0};
    if (!dpi_read(&cursor, &contents, scratch) || contents.object_count != profile->object_count)
        abort();
    free(bytes);
}

static void print(const struct contents *contents)
{
    struct json json = {.out = stdout};
    json_open_object(&json, NULL);
    schema_counts(&json, contents->rows, contents->row_count, contents->objects,
                  contents->object_count);
    json_close_to(&json, 0);
    for (size_t i = 0; i < contents->row_count; i++)
        text_row("input", &contents->rows[i]);
    for (size_t i = 0; i < contents->object_count; i++)
        text_object("input", &contents->objects[i], &(struct text_style){.contents = true});
}

void fuzz_use(struct contents *contents, struct scratch *scratch)
{
    for (size_t i = 0; i < contents->object_count; i++)
        if (!fuzz_is_small(&contents->objects[i].table))
            return;
    print(contents);

    struct profile profile = {0};
    struct renaming renaming = {.confine = true};
    for (size_t i = 0; i < 2 * contents->object_count; i++) {
        struct object object = contents->objects[i / 2];
        struct fault fault = {0};
        if (renaming_apply(&renaming, &object, &(bool){false}, scratch, &fault))
            profile_add_object(&profile, &object);
        fault_clear(&fault);
    }
    for (size_t i = 0; i < contents->row_count; i++)
        profile_add_row(&profile, &contents->rows[i]);
    profile_settle(&profile);
    profile_drop_older_builds(&profile);

    static char pattern[] = "c*";
    struct exclusion exclusion = {.functions = {(char *[]){pattern}, 1}};
    exclude(&profile, &exclusion, &(struct operands){0});
    for (size_t i = 0; i < profile.object_count; i++) {
        scale_by_ratio(&profile.objects[i], (struct ratio){2, 3}, scratch);
        check_gcda(&profile.objects[i], scratch);
    }
    check_dpi(&profile, scratch);
    profile_free(&profile);
}

void fuzz_read(struct span input, struct scratch *scratch)
{
    struct reader reader = {0};
    struct contents contents;
    struct fault fault = {0};
    if (reader_read(&reader, "input", "input.gcda", input, &contents, &fault))
        fuzz_use(&contents, scratch);
    fault_clear(&fault);
    reader_free(&reader);
}
