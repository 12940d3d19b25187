/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "delivery/gcda_file.h"

#include "cli/input.h"
#include "cli/memory.h"
#include "cli/save.h"
#include "delivery/destination.h"

#include <errno.h>
#include <stdlib.h>

static void decode(struct gcda_file *file, const char *path)
{
    const struct replacement *replacement = &file->replacement;
    file->cursor = cursor_over(replacement->contents);
    file->is_whole = replacement->contents.size && gcda_open(&file->cursor, &file->gcda);
    if (file->is_whole)
        file->stored = object_of_gcda(&file->gcda, path, input_time_of(&replacement->status),
                                      replacement->scratch);
}

void gcda_file_peek(struct gcda_file *file, const char *path, struct scratch *scratch)
{
    struct replacement *replacement = &file->replacement;
    *replacement = (struct replacement){.path = path, .scratch = scratch, .fd = -1};
    file->is_unlocked = true;
    if (lstat(path, &replacement->status) == 0 && S_ISLNK(replacement->status.st_mode)) {
        char *target = destination_resolve(path);
        replacement->path = scratch_text(scratch, target);
        free(target);
        stat(path, &replacement->status);
    }
    if (file_load(path, scratch, &replacement->contents))
        replacement->contents = (struct span){0};
    decode(file, path);
}

int gcda_file_update(const char *path, struct scratch *scratch,
                     int (*step)(struct gcda_file *file, void *context), void *context)
{
    struct gcda_file file = {.replacement = {.path = path,
                                             .scratch = scratch,
                                             .timeout_ms = DESTINATION_TIMEOUT_MS,
                                             .durable = true}};
    int error;
    do {
        error = replace_begin(&file.replacement);
        if (!error) {
            decode(&file, path);
            error = step(&file, context);
        }
        replace_end(&file.replacement);
    } while (error == EEXIST);
    return error;
}

int gcda_file_overwrite(const char *path, struct scratch *scratch,
                        int (*step)(struct gcda_file *file, void *context), void *context)
{
    int error = gcda_file_update(path, scratch, step, context);
    if (error != ENOLCK)
        return error;
    struct gcda_file file;
    gcda_file_peek(&file, path, scratch);
    return step(&file, context);
}

int gcda_file_commit(struct gcda_file *file, const struct object *object, struct span entries)
{
    struct writer writer = {.scratch = file->replacement.scratch,
                            .big_endian = GCDA_NATIVE_BIG_ENDIAN};
    gcda_write(&writer, &object->table, &object->tally, object->summary, entries);
    return file->is_unlocked ? save_file(file->replacement.path, writer_span(&writer))
                             : replace_commit(&file->replacement, writer_span(&writer));
}
