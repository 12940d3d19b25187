/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/model/gcno_search.h"

#include "cli/input.h"
#include "cli/memory.h"
#include "cli/names.h"
#include "format/dialect.h"
#include "store/file.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void add_candidate(struct words *candidates, const char *folder, const char *gcda)
{
    size_t length = strlen(gcda) - (name_ends_with(gcda, ".gcda") ? strlen(".gcda") : 0);
    char *path =
        xasprintf("%s%s%.*s.gcno", folder ? folder : "", folder ? "/" : "", (int)length, gcda);
    if (access(path, F_OK) == 0)
        words_add(candidates, path);
    free(path);
}

/* Under -fprofile-dir, GCC packs the object's whole path into the file's name. */
static char *unpack_path(const char *path)
{
    const char *name = name_base(path);
    char *unpacked = xstrdup(strchr(name, '#') ? name : path);
    for (char *mark = unpacked; strchr(name, '#') && (mark = strchr(mark, '#'));)
        *mark = '/';
    return unpacked;
}

struct words gcno_candidates(const char *gcda_path, const struct words *folders,
                             const struct words *found)
{
    struct words candidates = {0};
    char *path = unpack_path(gcda_path);
    for (size_t i = 0; i < folders->count; i++)
        for (const char *tail = path; *tail; tail = strchrnul(tail + 1, '/'))
            add_candidate(&candidates, folders->items[i], tail);
    for (size_t i = 0; i < found->count; i++)
        add_candidate(&candidates, NULL, found->items[i]);
    /* A tree from GCOV_PREFIX or from the merge's -o repeats the compiler's paths below its top. */
    add_candidate(&candidates, *path == '/' ? NULL : "", path);
    free(path);
    return candidates;
}

bool gcno_load(const char *path, struct outline *outline, int64_t *modified,
               struct scratch *scratch, struct fault *fault)
{
    struct input input;
    if (!input_read(&input, path, scratch, fault))
        return false;
    if (input.kind != INPUT_GCNO)
        return fault_at(fault, 0, "this holds counts, not the compiler's notes");
    *modified = input.modified;
    return outline_of_gcno(outline, input.contents, scratch, fault);
}

uint32_t gcno_stamp(const char *path)
{
    uint8_t bytes[4 * sizeof(uint32_t)];
    int fd = file_open(path, O_RDONLY);
    if (fd < 0)
        return 0;
    int error = file_read_at(fd, bytes, sizeof bytes, 0);
    close(fd);
    struct cursor cursor = cursor_over((struct span){bytes, error ? 0 : sizeof bytes});
    struct gcov_header header;
    return gcov_read_header(&cursor, GCNO_MAGIC, &header) ? header.stamp : 0;
}
