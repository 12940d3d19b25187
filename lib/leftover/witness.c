/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "leftover/witness.h"

#include "leftover/gcda_add.h"
#include "store/path.h"

#include <errno.h>

int witness_read(const char *path, uint64_t *epoch, struct scratch *scratch)
{
    struct scratch_mark mark = scratch_mark(scratch);
    struct span contents;
    int error = file_load(path, scratch, &contents);
    if (!error)
        *epoch = trailer_epoch(trailer_entries_of(contents));
    scratch_rewind(scratch, mark);
    return error;
}

/* libgcov may write over a trailer, and then nothing can be told but that the file exists. */
int64_t witness_deleted_by(const char *path, uint64_t epoch, struct scratch *scratch)
{
    uint64_t now = 0;
    if (witness_read(path, &now, scratch) != ENOENT && (!epoch || !now || now == epoch))
        return 0;
    struct stat status;
    const char *folder = PATH_JOIN(scratch, path_folder(scratch, path), ".");
    int64_t changed =
        folder && !file_name_status(folder, &status) ? file_time_written(&status) : INT64_MAX;
    int64_t made_again = now ? gcda_epoch_time(now) : INT64_MAX;
    return made_again > 0 && made_again < changed ? made_again : changed;
}

int placeholder_make(const char *path, const struct table *table, unsigned timeout_ms,
                     struct scratch *scratch)
{
    struct scratch_mark mark = scratch_mark(scratch);
    struct replacement file = {.path = path, .scratch = scratch, .timeout_ms = timeout_ms};
    struct tally nothing = {.shape = table->shape};
    int error = replace_begin(&file);
    if (!error && file.fd >= 0)
        error = EEXIST;
    if (!error)
        error = gcda_commit(&file, table, &nothing, (struct gcda_summary){0}, (struct span){0});
    replace_end(&file);
    scratch_rewind(scratch, mark);
    return error;
}

bool placeholder_use(const char *path, void (*use)(const char *path, int fd, void *argument),
                     void *argument, struct scratch *scratch)
{
    struct scratch_mark mark = scratch_mark(scratch);
    struct replacement file = {.path = path, .scratch = scratch};
    bool is_placeholder = !replace_begin(&file);
    struct cursor cursor = cursor_over(file.contents);
    struct gcda gcda;
    is_placeholder = is_placeholder && gcda_open(&cursor, &gcda) && !gcda.summary.runs;
    if (is_placeholder)
        use(file.path, file.fd, argument);
    replace_end(&file);
    scratch_rewind(scratch, mark);
    return is_placeholder;
}
