/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "profile/rename.h"

#include "cli/memory.h"
#include "cli/names.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void renaming_add(struct renaming *renaming, const char *from, const char *to)
{
    struct remap remap = {.from = xstrdup(from), .to = xstrdup(to)};
    name_tidy(remap.from);
    name_tidy(remap.to);
    if (*remap.from == '/' && remap.from[1]) {
        /* GCC, too, prefers $PWD to the path without links. */
        char *here = *to == '/' ? NULL : get_current_dir_name();
        remap.absolute_to = name_join(here ? here : "", remap.to);
        name_resolve(remap.absolute_to);
        remap.mangled_from = name_mangle(remap.from);
        remap.mangled_to = name_mangle(remap.absolute_to[1] ? remap.absolute_to : "");
        free(here);
    }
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

/* Where the object's own path starts within its .gcda's, if it lies below remap->from. GCC mangles
 * it into the base name if it was relative, and appends it to DIR as it is if it was absolute. A
 * single folder name, such as /src, may recur by chance, so it must follow GCC's doubled slash. */
static const char *inner_path(const struct remap *remap, const char *path, const char *recorded)
{
    if (!remap->mangled_from)
        return NULL;
    const char *name = name_base(path);
    size_t length = strlen(remap->from);
    if (*name == '#')
        return strncmp(name, remap->mangled_from, strlen(remap->mangled_from)) == 0 &&
                       name[strlen(remap->mangled_from)] == '#'
                   ? name
                   : NULL;
    const char *doubled = strstr(recorded, "//");
    if (!strchr(remap->from + 1, '/') && !(doubled && name_below(doubled + 1, remap->from)))
        return NULL;
    for (const char *at = path + 1; (at = strstr(at, remap->from)); at++)
        if (at[length] == '/')
            return at;
    return NULL;
}

static char *remap_inner_path(const struct renaming *renaming, char *path, const char *recorded,
                              bool *remapped, struct scratch *scratch)
{
    const struct remap *best = NULL;
    const char *start = NULL;
    for (size_t i = 0; *path && i < renaming->remap_count; i++) {
        const struct remap *remap = &renaming->remaps[i];
        const char *inner = inner_path(remap, path, recorded);
        if (inner && (!best || strlen(remap->from) >= strlen(best->from)))
            best = remap, start = inner;
    }
    if (!best)
        return path;
    *remapped = true;
    bool is_mangled = *start == '#';
    char *joined = xasprintf("%.*s%s%s", (int)(start - path), path,
                             is_mangled ? best->mangled_to : best->absolute_to,
                             start + strlen(is_mangled ? best->mangled_from : best->from));
    char *result = joined_path("", joined, scratch);
    free(joined);
    return result;
}

bool renaming_apply(const struct renaming *renaming, struct object *object, bool *remapped,
                    struct scratch *scratch, struct fault *fault)
{
    const char *path = object->table.gcda_path;
    char *name = scratch_text(scratch, path);
    name_tidy(name);
    name = remap_inner_path(renaming, name, path, remapped, scratch);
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
        free(renaming->remaps[i].mangled_from);
        free(renaming->remaps[i].mangled_to);
        free(renaming->remaps[i].absolute_to);
    }
    free(renaming->remaps);
    *renaming = (struct renaming){0};
}
