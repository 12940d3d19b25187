/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "mpi/message.h"

#include "cli/memory.h"
#include "profile/dpi.h"

#include <stdlib.h>

/* A .dpi, and then what it leaves to an estimate: when each object was compiled. */
void message_write_profile(struct writer *writer, struct profile *profile)
{
    char *bytes = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&bytes, &size);
    if (!stream)
        out_of_memory();
    profile_settle(profile);
    dpi_write(stream, profile);
    if (ferror(stream) || fclose(stream) != 0)
        out_of_memory();
    writer_blob(writer, (struct span){(const uint8_t *)bytes, size});
    free(bytes);
    for (size_t i = 0; i < profile->object_count; i++) {
        writer_signed(writer, profile->objects[i].compiled);
        writer_signed(writer, profile->objects[i].table_compiled);
    }
}

void message_add_profile(struct cursor *cursor, struct profile *profile)
{
    struct scratch scratch = heap_scratch();
    struct contents contents = {0};
    struct cursor dpi = cursor_over(cursor_blob(cursor));
    dpi_read(&dpi, &contents, &scratch);
    for (size_t i = 0; cursor_join(cursor, &dpi) && i < contents.object_count; i++) {
        contents.objects[i].compiled = cursor_signed(cursor);
        contents.objects[i].table_compiled = cursor_signed(cursor);
        profile_add_object(profile, &contents.objects[i]);
    }
    for (size_t i = 0; i < contents.row_count; i++)
        profile_add_row(profile, &contents.rows[i]);
    scratch_release(&scratch);
}

void message_write_stats(struct writer *writer, const struct input_stats *stats)
{
    writer_string(writer, stats->conflict ? stats->conflict : "");
    writer_string(writer, stats->shared_path ? stats->shared_path : "");
    writer_varint(writer, stats->remapped);
    writer_varint(writer, stats->has_labels);
    writer_varint(writer, stats->stale.count);
    for (size_t i = 0; i < stats->stale.count; i++)
        writer_string(writer, stats->stale.items[i]);
    for (enum fate fate = 0; fate < FATES; fate++)
        writer_varint(writer, stats->files[fate]);
    for (size_t i = 0; i < stats->files[FATE_SKIPPED]; i++) {
        const struct skipped *skipped = &stats->skipped[i];
        writer_string(writer, skipped->path);
        writer_varint(writer, skipped->fault.kind);
        writer_varint(writer, skipped->fault.offset);
        writer_string(writer, skipped->fault.cause);
    }
}

static char *read_optional(struct cursor *cursor)
{
    const char *text = cursor_string(cursor);
    return *text ? xstrdup(text) : NULL;
}

static void read_skipped(struct cursor *cursor, struct input_stats *more,
                         const struct index *unreached)
{
    for (uint32_t left = cursor_count(cursor); left; left--) {
        const char *path = cursor_string(cursor);
        struct fault fault = {.kind = (enum fault_kind)cursor_below(cursor, FAULT_UNUSABLE + 1)};
        fault.offset = cursor_varint(cursor);
        fault.cause = xstrdup(cursor_string(cursor));
        struct index_search known = index_search(unreached, index_hash_text(path));
        if (fault.kind == FAULT_UNUSABLE && index_next(&known))
            fault_clear(&fault);
        else
            input_stats_skip(more, path, &fault);
    }
}

void message_add_stats(struct cursor *cursor, struct input_stats *stats)
{
    struct index unreached = {0};
    for (size_t i = 0; i < stats->files[FATE_SKIPPED]; i++)
        if (stats->skipped[i].fault.kind == FAULT_UNUSABLE)
            index_add(&unreached, index_hash_text(stats->skipped[i].path), i);

    struct input_stats more = {.conflict = read_optional(cursor)};
    more.shared_path = read_optional(cursor);
    more.remapped = cursor_varint(cursor) != 0;
    more.has_labels = cursor_varint(cursor) != 0;
    for (uint32_t left = cursor_count(cursor); left; left--)
        input_stats_note_stale(&more, cursor_string(cursor));
    for (enum fate fate = 0; fate < FATE_SKIPPED; fate++)
        more.files[fate] = cursor_varint(cursor);
    read_skipped(cursor, &more, &unreached);
    input_stats_add(stats, &more);
    index_free(&unreached);
}
