/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merging/find_gcno.h"

#include "cli/names.h"
#include "delivery/gcno_match.h"

#include <stdlib.h>

static struct span read_beside(const char *folder, const char *gcda, struct scratch *scratch)
{
    char *path = name_join(folder, gcda);
    struct span file = gcno_summary_read(gcno_path_for(path, scratch), scratch).file;
    free(path);
    return file;
}

struct span find_gcno(const struct object *object, const struct operands *operands,
                      struct scratch *scratch)
{
    const char *name = object->table.gcda_path;
    struct span file = {0};
    for (size_t i = 0; !file.size && *name != '/' && i < operands->count; i++) {
        const struct operand *operand = &operands->items[i];
        if (operand->is_folder)
            file = read_beside(operand->path, name, scratch);
        else if (name_has_tail(operand->path, name))
            file = read_beside("", operand->path, scratch);
    }
    if (!file.size)
        file = read_beside("", name, scratch);
    /* A tree that GCOV_PREFIX made repeats the absolute paths. */
    return file.size ? file : read_beside("/", name, scratch);
}
