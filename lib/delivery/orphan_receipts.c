/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "delivery/orphan_receipts.h"

#include "cli/memory.h"
#include "cli/names.h"
#include "cli/words.h"
#include "profile/receipts.h"
#include "store/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

/* So many side files are locked at once, and looked for in one reading of the .gcda files. */
enum { BATCH_SIZE = 128 };

struct side_file {
    const char *path;
    int fd;
    uint8_t id[sizeof(uint64_t)]; /* As an entry has it. */
    bool is_named;
};

static struct words list_folder(const char *folder, const char *suffix)
{
    struct words paths = {0};
    DIR *stream = opendir(folder);
    for (struct dirent *entry; stream && (entry = readdir(stream));) {
        if (!name_ends_with(entry->d_name, suffix))
            continue;
        char *path = name_join(folder, entry->d_name);
        words_add(&paths, path);
        free(path);
    }
    if (stream)
        closedir(stream);
    return paths;
}

/* False if the file is not one of ours, or is in use. */
static bool lock_side_file(struct side_file *file, const char *path)
{
    size_t tail = RECEIPTS_ID_DIGITS + strlen(RECEIPTS_SUFFIX);
    if (strlen(name_base(path)) <= tail)
        return false;
    char *end;
    struct writer id = {.bytes = file->id, .capacity = sizeof file->id};
    *file = (struct side_file){.path = path};
    writer_u64(&id, strtoull(path + strlen(path) - tail, &end, 16));
    if (strcmp(end, RECEIPTS_SUFFIX) != 0 || (file->fd = file_open(path, O_RDWR | O_NOFOLLOW)) < 0)
        return false;
    uint8_t start[SEGMENT_MAGIC_SIZE];
    if (!file_read_at(file->fd, start, sizeof start, 0) &&
        segment_has_magic((struct span){start, sizeof start}, RECEIPTS_MAGIC) &&
        flock(file->fd, LOCK_EX | LOCK_NB) == 0)
        return true;
    close(file->fd);
    return false;
}

static void find_named(const char *folder, struct side_file *files, size_t count)
{
    struct words paths = list_folder(folder, ".gcda");
    struct scratch scratch = heap_scratch();
    for (size_t i = 0; i < paths.count; i++) {
        struct span gcda = {0};
        int error = file_load(paths.items[i], &scratch, &gcda);
        for (struct side_file *file = files; file < files + count; file++)
            file->is_named =
                file->is_named || (error && error != ENOENT) ||
                (gcda.size && memmem(gcda.bytes, gcda.size, file->id, sizeof file->id));
        scratch_rewind(&scratch, (struct scratch_mark){0});
    }
    scratch_release(&scratch);
    words_free(&paths);
}

void remove_orphan_receipts(const char *folder)
{
    struct words paths = list_folder(folder, RECEIPTS_SUFFIX);
    for (size_t next = 0; next < paths.count;) {
        struct side_file files[BATCH_SIZE];
        size_t count = 0;
        while (next < paths.count && count < BATCH_SIZE)
            count += lock_side_file(&files[count], paths.items[next++]);
        find_named(folder, files, count);
        for (size_t i = 0; i < count; i++) {
            if (!files[i].is_named)
                file_remove(files[i].path);
            close(files[i].fd);
        }
    }
    words_free(&paths);
}
