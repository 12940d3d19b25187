/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "profile/reader.h"

#include "base/checksum.h"
#include "base/number.h"
#include "cli/memory.h"
#include "counts/dyn_counts.h"
#include "format/gcno.h"
#include "leftover/tables.h"
#include "profile/dpi.h"
#include "store/file.h"

#include <fcntl.h>
#include <time.h>
#include <unistd.h>

enum { REUSED_SIZE = 1 << 20, MOST_READS = 50, DYN_ID_OFFSET = 16 };

static void summarise(struct contents *contents)
{
    struct row *row = contents->rows;
    for (size_t i = 0; i < contents->object_count; i++) {
        const struct object *object = &contents->objects[i];
        row->work = count_add(row->work, object_work(object));
        if (object->summary.runs > row->runs)
            row->runs = object->summary.runs;
    }
}

static void set_row(struct reader *reader, struct contents *contents, struct row row)
{
    contents->rows = SCRATCH_ARRAY(&reader->scratch, struct row, 1);
    contents->rows[contents->row_count++] = row;
}

static bool decode_gcda(struct reader *reader, const char *name, struct contents *contents,
                        struct fault *fault)
{
    struct cursor cursor = cursor_over(contents->input.contents);
    struct gcda gcda;
    if (!gcda_open(&cursor, &gcda))
        return fault_of_cursor(fault, &cursor);
    contents->gcda = gcda;
    if (gcda.trailer.state == TRAILER_DOUBTFUL)
        return fault_at(fault, gcda.summary_offset,
                        "the number of runs differs from its copy in the trailer");

    contents->objects = SCRATCH_ARRAY(&reader->scratch, struct object, 1);
    contents->objects[contents->object_count++] =
        object_of_gcda(&gcda, name, contents->input.modified, &reader->scratch);
    contents->objects->origin = contents->input.path;
    set_row(reader, contents, row_anonymous());
    summarise(contents);

    uint64_t epoch = trailer_epoch(gcda.trailer.entries), sum = checksum(contents->input.contents);
    contents->rows->tree =
        (struct run){epoch ? epoch : sum, .written = (int64_t)epoch, .seal = (int64_t)sum};
    return true;
}

static bool check_gcno(const struct contents *contents, struct fault *fault)
{
    struct gcno gcno;
    gcno_open(&gcno, contents->input.contents);
    for (struct gcno_record record; gcno_next(&gcno, &record);)
        continue;
    return !gcno.cursor.error || fault_of_cursor(fault, &gcno.cursor);
}

static bool list_objects(struct reader *reader, const struct dyn_counts *counts,
                         const struct build *build, struct contents *contents)
{
    int64_t seen = contents->rows->identity.written / NS_PER_MS;
    contents->objects = SCRATCH_ARRAY(&reader->scratch, struct object, counts->object_count);
    for (size_t i = 0; i < counts->object_count; i++) {
        const struct dyn_object *stored = &counts->objects[i];
        struct object *object = &contents->objects[contents->object_count];
        if (build && i < build->manifest.object_count) {
            if (span_has_bit(contents->dyn.finished.absent, i))
                continue;
            *object = build->objects[i];
            object_set_seen(object, seen);
        } else if (object_knows_compiler(stored->table)) {
            *object = object_of_table(stored->table, seen);
            object_set_path(object, stored->gcda_path);
        } else {
            return false;
        }
        object->summary = stored->summary;
        object->packed = stored->packed;
        contents->object_count++;
    }
    return true;
}

static bool decode_dyn(struct reader *reader, struct contents *contents, struct fault *fault)
{
    struct cursor cursor = cursor_over(contents->input.contents);
    struct dyn dyn;
    if (!dyn_open(&cursor, &dyn, &reader->scratch)) {
        if (dyn.finished.identity.label)
            set_row(reader, contents, (struct row){dyn.id, .identity = dyn.finished.identity});
        return fault_of_cursor(fault, &cursor);
    }
    contents->id = dyn.id;
    contents->dyn = dyn;
    set_row(reader, contents,
            (struct row){dyn.id, dyn.identity, dyn.sealed, .members = dyn.finished.members});

    const struct build *build = NULL;
    struct manifest own_manifest;
    const struct manifest *manifest = NULL;
    contents->is_leftover = dyn_is_leftover(&dyn);
    if (contents->is_leftover) {
        int error = leftover_read_tables(&cursor, &dyn, contents->input.path, &own_manifest,
                                         &reader->scratch);
        if (error)
            return cursor.error ? fault_of_cursor(fault, &cursor)
                                : fault_set(fault, FAULT_UNUSABLE,
                                            "the program that left it has been rebuilt or removed");
        manifest = &own_manifest;
    } else if (dyn.build) {
        build =
            builds_find(&reader->builds, contents->input.path, dyn.build, &reader->scratch, fault);
        /* A compaction may have removed both since the file was read. */
        contents->input.is_missing = !build && access(contents->input.path, F_OK) != 0;
        if (!build)
            return false;
        manifest = &build->manifest;
    }
    struct dyn_counts counts;
    if (!dyn_read_counts(&cursor, &dyn, manifest, &counts, &reader->scratch))
        return fault_of_cursor(fault, &cursor);
    if (!list_objects(reader, &counts, build, contents))
        return fault_at(fault, DYN_HEADER_SIZE, "an object is not from GCC 11 or later");
    if (dyn.labels.size && build) {
        contents->labels = dyn.labels;
        contents->manifest = manifest;
    }
    summarise(contents);
    return true;
}

static bool decode_dpi(struct reader *reader, struct contents *contents, struct fault *fault)
{
    struct cursor cursor = cursor_over(contents->input.contents);
    if (dpi_is_portable(contents->input.contents))
        return fault_set(fault, FAULT_UNUSABLE,
                         "it is a portable profile, which has no paths or lines; it serves "
                         "-fprofile-use=, 'arctally-merge --portable' and 'arctally-report stale'");
    contents->id = checksum(contents->input.contents) | 1;
    if (!dpi_read(&cursor, contents, &reader->scratch))
        return fault_of_cursor(fault, &cursor);
    /* Runs of which the file says nothing are known by its checksum. */
    for (struct row *row = contents->rows; row < contents->rows + contents->row_count; row++)
        if (!row->id && !row->members.size && !row->tree.id)
            row->tree.id = contents->id;
    return true;
}

/* A live .dyn is mostly holes, which cost nothing only in fresh pages. */
static void forget_last(struct reader *reader)
{
    if (reader->last_size > REUSED_SIZE || !reader->scratch.source) {
        scratch_release(&reader->scratch);
        reader->scratch = heap_scratch();
    }
    scratch_rewind(&reader->scratch, (struct scratch_mark){0});
}

static bool read_once(struct reader *reader, const char *path, const char *name, struct span bytes,
                      struct contents *contents, struct fault *fault)
{
    forget_last(reader);
    *contents = (struct contents){0};
    struct input *input = &contents->input;
    if (bytes.size)
        *input = (struct input){path, bytes, input_kind_of(bytes),
                                .modified = MS_PER_SECOND * time(NULL)};
    else if (!input_read(input, path, &reader->scratch, fault))
        return false;
    reader->last_size = input->contents.size;

    switch (input->kind) {
    case INPUT_DYN:
        return decode_dyn(reader, contents, fault);
    case INPUT_DPI:
        return decode_dpi(reader, contents, fault);
    case INPUT_GCNO:
        return check_gcno(contents, fault);
    default:
        return decode_gcda(reader, name, contents, fault);
    }
}

/* A process may have been writing to it, so a file is damaged only if it reads the same twice. */
bool reader_read(struct reader *reader, const char *path, const char *name, struct span bytes,
                 struct contents *contents, struct fault *fault)
{
    uint64_t before = 0;
    for (int reads = 1; !read_once(reader, path, name, bytes, contents, fault); reads++) {
        enum input_kind kind = contents->input.kind;
        if (fault->kind != FAULT_CORRUPT || (kind != INPUT_DYN && kind != INPUT_GCDA) ||
            bytes.size || reads == MOST_READS)
            return false;
        uint64_t now = checksum(contents->input.contents);
        if (now == before)
            return false;
        before = now;
        fault_clear(fault);
    }
    return true;
}

uint64_t reader_peek_id(const char *path)
{
    uint8_t bytes[sizeof(uint64_t)] = {0};
    int fd = file_open(path, O_RDONLY);
    if (fd < 0)
        return 0;
    ssize_t got = pread(fd, bytes, sizeof bytes, DYN_ID_OFFSET);
    close(fd);
    struct cursor cursor = cursor_over((struct span){bytes, got < 0 ? 0 : (size_t)got});
    return cursor_u64(&cursor);
}

void reader_free(struct reader *reader)
{
    scratch_release(&reader->scratch);
    builds_free(&reader->builds);
    *reader = (struct reader){0};
}
