/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/save.h"

#include "base/system.h"
#include "cli/memory.h"
#include "store/path.h"
#include "store/replace.h"

#include <stdlib.h>

int save_file(const char *path, struct span contents)
{
    enum { RANDOM_DIGITS = 8 };
    struct scratch scratch = heap_scratch();
    char *target = realpath(path, NULL);
    struct replacement file = {.path = target ? target : path,
                               .scratch = &scratch,
                               .durable = true,
                               .is_unlocked = true,
                               .fd = -1};
    file.own_temporary = PATH_JOIN(&scratch, file.path, ".",
                                   path_hex(&scratch, system_random(), RANDOM_DIGITS), ".tmp");
    if (target)
        stat(target, &file.status);
    int error = replace_commit(&file, contents);
    free(target);
    scratch_release(&scratch);
    return error;
}

void memory_file_open(struct memory_file *file)
{
    file->out = open_memstream(&file->bytes, &file->size);
    if (!file->out)
        out_of_memory();
}

int memory_file_save(struct memory_file *file, const char *path)
{
    if (ferror(file->out) || fclose(file->out) != 0)
        out_of_memory();
    int error = save_file(path, (struct span){(const uint8_t *)file->bytes, file->size});
    free(file->bytes);
    return error;
}
