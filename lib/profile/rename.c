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

static char *remapped_path(const struct remap *remap, const char *path, struct scratch *scratch)
{
    char *joined = name_join(remap->to, rest_after(remap, path));
    name_tidy(joined);
    char *copy = scratch_text(scratch, joined);
    free(joined);
    return copy;
}

const char *renaming_apply(const struct renaming *renaming, const char *path, bool *remapped,
                           struct scratch *scratch, struct fault *fault)
{
    char *name = scratch_text(scratch, path);
    name_tidy(name);
    const struct remap *remap = best_remap(renaming, name);
    if (remap) {
        name = remapped_path(remap, name, scratch);
        *remapped = true;
    }
    for (unsigned i = 0; i < renaming->strip && *name && strchr(name + 1, '/'); i++)
        name = strchr(name + 1, '/') + 1;

    const char *flaw = NULL;
    if (renaming->confine && !name_resolve(name))
        flaw = "leads outside the output folder; remap it with --remap or --strip";
    else if (!name_ends_with(name, ".gcda"))
        flaw = "does not end in .gcda";
    else if (strlen(name) >= PATH_MAX)
        flaw = "is too long";
    if (flaw)
        fault_set(fault, FAULT_UNUSABLE, "the path '%.*s' %s", PATH_MAX, path, flaw);
    return flaw ? NULL : name;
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
