/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/coverage/paths.h"

#include "cli/memory.h"
#include "cli/names.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

char *path_canonical(const char *path)
{
    char *real = realpath(*path ? path : ".", NULL);
    if (real)
        return real;
    char *folder = name_folder(path);
    if (strcmp(folder, path) == 0)
        return folder;
    char *real_folder = path_canonical(folder);
    real = name_join(real_folder, name_base(path));
    name_resolve(real);
    free(real_folder);
    free(folder);
    return real;
}

bool path_is_system(const char *path)
{
    static const char *const patterns[] = {
        "/usr/include/*",  "/usr/local/include/*", "/usr/lib/*",
        "/usr/lib64/*",    "/usr/*-*-*/include/*", "/nix/store/*/include/*",
        "*/include/c++/*", "*/lib/gcc/*/include*", "*/sysroot/usr/include/*",
    };
    for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++)
        if (fnmatch(patterns[i], path, 0) == 0)
            return true;
    return false;
}

/* `extensions` has a blank before and after each. */
static bool has_extension(const char *path, const char *extensions)
{
    const char *dot = strrchr(name_base(path), '.');
    if (!dot)
        return false;
    char *word = xasprintf(" %s ", dot + 1);
    bool is_listed = strcasestr(extensions, word);
    free(word);
    return is_listed;
}

bool path_is_compiled(const char *path)
{
    return has_extension(path, " c cc cp cpp cxx c++ cppm ixx m mm f for ftn f77 f90 f95 f03 f08 ");
}

bool path_is_code(const char *path)
{
    return path_is_compiled(path) || has_extension(path, " h hh hp hpp hxx h++ inl ipp tcc tpp ");
}

/* In place. False at the top. */
static bool go_up(char *folder)
{
    char *slash = strrchr(folder, '/');
    if (!slash || !folder[1])
        return false;
    slash[slash == folder] = '\0';
    return true;
}

char *path_checkout(const char *folder)
{
    char *top = path_canonical(folder);
    do {
        char *mark = name_join(top, ".git");
        bool is_top = access(mark, F_OK) == 0;
        free(mark);
        if (is_top)
            return top;
    } while (go_up(top));
    free(top);
    return NULL;
}

static size_t count_below(const char *folder, const char *const *paths, size_t count)
{
    size_t below = 0;
    for (size_t i = 0; folder && i < count; i++)
        below += name_below(paths[i], folder) != NULL;
    return below;
}

static char *fullest_checkout(const char *const *paths, size_t count)
{
    char *best = NULL, *last_folder = xstrdup("");
    for (size_t i = 0, most = 0; i < count; i++) {
        if (best && name_below(paths[i], best))
            continue;
        char *folder = name_folder(paths[i]);
        char *top = strcmp(folder, last_folder) != 0 ? path_checkout(folder) : NULL;
        size_t below = count_below(top, paths, count);
        free(below > most ? best : top);
        if (below > most)
            best = top, most = below;
        free(last_folder);
        last_folder = folder;
    }
    free(last_folder);
    return best;
}

static char *common_folder(const char *const *paths, size_t count)
{
    char *folder = count ? name_folder(paths[0]) : path_canonical(".");
    for (size_t i = 1; i < count; i++)
        while (!name_below(paths[i], folder) && go_up(folder))
            continue;
    return folder;
}

char *path_choose_root(const struct path_options *options, const char *const *paths, size_t count)
{
    if (options->root)
        return path_canonical(options->root);
    const char **own = xcalloc(count, sizeof *own);
    size_t own_count = 0;
    for (size_t i = 0; i < count; i++)
        if (!path_is_system(paths[i]))
            own[own_count++] = paths[i];

    char *root = path_checkout(".");
    if (!count_below(root, own, own_count)) {
        free(root);
        root = fullest_checkout(own, own_count);
    }
    root = root ? root : common_folder(own, own_count);
    free(own);
    return root;
}

char *path_name(const char *root, const char *path)
{
    if (!name_below(path, root) && !path_is_compiled(path))
        return xstrdup(path);
    char *folder = xstrdup(root), *climb = xstrdup("");
    while (!name_below(path, folder) && go_up(folder)) {
        char *longer = xasprintf("%s../", climb);
        free(climb);
        climb = longer;
    }
    const char *rest = name_below(path, folder);
    char *name = rest ? xasprintf("%s%s", climb, rest) : xstrdup(path);
    free(folder);
    free(climb);
    return name;
}

bool path_matches(const char *pattern, const char *name, const char *path)
{
    char *tidy = xstrdup(pattern), *rooted = xasprintf("/%s", name);
    name_tidy(tidy);
    /* lcov's patterns for a folder anywhere need a slash before it, even at the top. */
    bool matches = !*tidy || strcmp(tidy, name) == 0 || fnmatch(tidy, name, FNM_LEADING_DIR) == 0 ||
                   fnmatch(tidy, *tidy == '/' ? path : rooted, FNM_LEADING_DIR) == 0;
    free(tidy);
    free(rooted);
    return matches;
}

static bool matches_any(const struct words *patterns, const char *name, const char *path)
{
    for (size_t i = 0; i < patterns->count; i++)
        if (path_matches(patterns->items[i], name, path))
            return true;
    return false;
}

bool path_passes_patterns(const struct path_options *options, const char *root, const char *path)
{
    char *name = path_name(root, path);
    bool passes = (!options->includes.count || matches_any(&options->includes, name, path)) &&
                  !matches_any(&options->excludes, name, path);
    free(name);
    return passes;
}

bool path_is_selected(const struct path_options *options, const char *root, const char *path)
{
    char *name = path_name(root, path), *inside = name_join(root, "");
    bool is_own = *name != '/' && (!path_is_system(path) || path_is_system(inside));
    free(inside);
    free(name);
    return (is_own || options->includes.count) && path_passes_patterns(options, root, path);
}
