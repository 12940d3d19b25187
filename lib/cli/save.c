/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/save.h"

#include "cli/draft.h"
#include "cli/memory.h"

#include <stdlib.h>

int save_file(const char *path, struct span contents)
{
    struct draft draft = {0};
    int error = draft_begin(&draft, path);
    if (!error) {
        fwrite(contents.bytes, 1, contents.size, draft.out);
        error = draft_commit(&draft);
    }
    draft_end(&draft);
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
