/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "profile/rename.h"

#include "cli/memory.h"
#include "cli/names.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

void renaming_add(struct renaming *renaming, const char *from, const char *to)
{
    struct remap remap = {xstrdup(from), xstrdup(to)};
    name_tidy(remap.from);
    name_tidy(remap.to);
    *APPEND(renaming->remaps, renaming->remap_count) = remap;
}

/* "." has become empty, and stands for the top of a tree. */
static const char *rest_after(const struct remap *remap, const char *path)
{
    if (!*remap->from)
        return *path == '/' ? NULL : path;
    return name_below(path, remap->from);
}

static const struct remap *best_remap(const struct renaming *renaming, const char *path)
{
    const struct remap *best = NULL;
    for (size_t i = 0; i < renaming->remap_count; i++) {
        const struct remap *remap = &renaming->remaps[i];
        if (rest_after(remap, path) && (!best || strlen(remap->from) >= strlen(best->from)))
            best = remap;
    }
    return best;
}

static char *joined_path(const char *folder, const char *rest, struct scratch *scratch)
{
    char *joined = name_join(folder, rest);
    name_tidy(joined);
    char *copy = scratch_text(scratch, joined);
    free(joined);
    return copy;
}

static void remap_sources(const struct renaming *renaming, struct table *table,
                          struct scratch *scratch)
{
    const struct remap *remap = best_remap(renaming, table->directory);
    if (remap && *remap->from)
        table->directory = joined_path(remap->to, rest_after(remap, table->directory), scratch);
}

bool renaming_apply(const struct renaming *renaming, struct object *object, bool *remapped,
                    struct scratch *scratch, struct fault *fault)
{
    const char *path = object->table.gcda_path;
    char *name = scratch_text(scratch, path);
    name_tidy(name);
    const struct remap *remap = best_remap(renaming, name);
    if (remap) {
        name = joined_path(remap->to, rest_after(remap, name), scratch);
        *remapped = true;
    }
    for (unsigned i = 0; i < renaming->strip && *name && strchr(name + 1, '/'); i++)
        name = strchr(name + 1, '/') + 1;
    if (renaming->base && *name != '/')
        name = joined_path(renaming->base, name, scratch);

    const char *flaw = NULL;
    if (renaming->confine && !name_resolve(name))
        flaw = "leads outside the output folder; remap it with --remap or --strip";
    else if (!name_ends_with(name, ".gcda"))
        flaw = "does not end in .gcda";
    else if (strlen(name) >= PATH_MAX)
        flaw = "is too long";
    if (flaw)
        return fault_set(fault, FAULT_UNUSABLE, "the path '%.*s' %s", PATH_MAX, path, flaw);
    object_set_path(object, name);
    remap_sources(renaming, &object->table, scratch);
    return true;
}

void renaming_free(struct renaming *renaming)
{
    for (size_t i = 0; i < renaming->remap_count; i++) {
        free(renaming->remaps[i].from);
        free(renaming->remaps[i].to);
    }
    free(renaming->remaps);
    *renaming = (struct renaming){0};
}
