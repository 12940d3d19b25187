/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/model/source_path.h"

#include "cli/memory.h"
#include "cli/names.h"

#include <stdlib.h>
#include <string.h>

bool source_is_no_file(const char *name)
{
    return !*name || (*name == '<' && name_ends_with(name, ">"));
}

static const struct remap *remap_for(const struct renaming *renaming, const char *path)
{
    const struct remap *best = NULL;
    for (size_t i = 0; i < renaming->remap_count; i++) {
        const struct remap *remap = &renaming->remaps[i];
        if (name_below(path, remap->from) && (!best || strlen(remap->from) >= strlen(best->from)))
            best = remap;
    }
    /* A table's directory has been remapped already, so the path may be at its goal. */
    return best && name_below(best->to, best->from) && name_below(path, best->to) ? NULL : best;
}

char *source_path(const char *directory, const char *name, const struct renaming *renaming,
                  bool *was_remapped)
{
    bool is_whole = *name == '/' || !*directory || source_is_no_file(name);
    char *path = is_whole ? xstrdup(name) : name_join(directory, name);
    if (*path == '/')
        name_resolve(path);
    const struct remap *remap = remap_for(renaming, path);
    if (!remap)
        return path;
    char *moved = name_join(remap->to, name_below(path, remap->from));
    free(path);
    if (was_remapped)
        *was_remapped = true;
    return moved;
}
