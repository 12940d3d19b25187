/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "profile/scattered_spools.h"

#include "cli/memory.h"
#include "cli/names.h"
#include "format/manifest.h"
#include "store/file.h"
#include "store/path.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_FOLDERS = 5000 };

/* Where an object was built. The texts are malloc'ed. */
struct tree {
    char *build;   /* The top of its build folder. */
    char *project; /* That, or the source folder around it. */
};

static bool has_any(const char *folder, const char *const *names)
{
    bool exists = false;
    for (; *names && !exists; names++) {
        char *path = name_join(folder, *names);
        exists = access(path, F_OK) == 0;
        free(path);
    }
    return exists;
}

/* Climbs from a .gcda by the files that build systems leave, as far as the top of a checkout or the
 * home folder. The result is all null if the .gcda's folder is not on this machine. */
static struct tree find_tree(const char *gcda_path)
{
    static const char *const tops[] = {"CMakeCache.txt", "build.ninja", "config.status", NULL};
    static const char *const recipes[] = {"Makefile", "CMakeLists.txt", "meson.build", NULL};
    static const char *const checkouts[] = {".git", NULL};
    char *own = name_folder(gcda_path), *folder = realpath(own, NULL);
    free(own);
    if (!folder)
        return (struct tree){0};
    const char *home = getenv("HOME");
    struct tree tree = {.project = xstrdup(folder)};
    for (bool is_last = false; !is_last && *folder; *strrchr(folder, '/') = '\0') {
        if (!tree.build && has_any(folder, tops))
            tree.build = xstrdup(folder);
        if (has_any(folder, tops) || has_any(folder, recipes))
            tree.project[strlen(folder)] = '\0';
        is_last = has_any(folder, checkouts) || (home && strcmp(folder, home) == 0);
    }
    free(folder);
    tree.build = tree.build ? tree.build : xstrdup(tree.project);
    return tree;
}

static void tree_free(struct tree tree)
{
    free(tree.build);
    free(tree.project);
}

static int is_manifest(const struct dirent *entry)
{
    return name_ends_with(entry->d_name, MANIFEST_SUFFIX);
}

/* Some .gcda that the spool has counts for. Null if it is no spool. Malloc'ed. */
static char *first_gcda_of(const char *spool)
{
    struct scratch scratch = heap_scratch();
    const char *folder = PATH_JOIN(&scratch, spool, "/" MANIFEST_FOLDER "/");
    struct dirent **entries = NULL;
    char *path = NULL;
    for (int left = scandir(folder, &entries, is_manifest, alphasort); left-- > 0;
         free(entries[left])) {
        struct span bytes;
        if (path || file_load(PATH_JOIN(&scratch, folder, entries[left]->d_name), &scratch, &bytes))
            continue;
        struct cursor cursor = cursor_over(bytes);
        struct manifest manifest;
        if (manifest_read(&cursor, &manifest, &scratch) && manifest.object_count)
            path = xstrdup(manifest.tables[0].gcda_path);
    }
    free((void *)entries);
    scratch_release(&scratch);
    return path;
}

/* All null if the folder is no spool. */
static struct tree tree_of_spool(const char *folder)
{
    char *gcda_path = first_gcda_of(folder);
    struct tree tree = gcda_path ? find_tree(gcda_path) : (struct tree){0};
    free(gcda_path);
    return tree;
}

/* With a null `build`, a spool of any will do. */
static bool is_spool_of(const char *folder, const char *build)
{
    struct tree tree = tree_of_spool(folder);
    bool is_same = tree.build && (!build || strcmp(tree.build, build) == 0);
    tree_free(tree);
    return is_same;
}

static void add_subfolders(struct words *folders, const char *parent)
{
    DIR *stream = opendir(parent);
    for (struct dirent *entry; stream && (entry = readdir(stream));) {
        if ((entry->d_type != DT_DIR && entry->d_type != DT_UNKNOWN) || *entry->d_name == '.' ||
            strcmp(entry->d_name, "CMakeFiles") == 0)
            continue;
        *APPEND(folders->items, folders->count) = name_join(parent, entry->d_name);
    }
    if (stream)
        closedir(stream);
}

/* The nearest folders come first. */
static struct words search(struct tree tree, const char *name)
{
    struct words folders = {0}, spools = {0};
    words_add(&folders, tree.project);
    for (size_t i = 0; i < folders.count && i < MOST_FOLDERS; i++) {
        const char *folder = folders.items[i];
        if (strcmp(name_base(folder), name) == 0 && is_spool_of(folder, tree.build))
            words_add(&spools, folder);
        else
            add_subfolders(&folders, folder);
    }
    words_free(&folders);
    words_sort(&spools);
    return spools;
}

struct words spools_of_build_tree(const char *gcda_path, const char *name)
{
    struct tree tree = find_tree(gcda_path);
    struct words spools = tree.build ? search(tree, name) : (struct words){0};
    tree_free(tree);
    return spools;
}

static bool lies_in_any(const char *path, const struct words *folders)
{
    for (size_t i = 0; i < folders->count; i++)
        if (name_below(path, folders->items[i]))
            return true;
    return false;
}

static void warn_of_others(const char *spool, struct tree tree, const struct words *named)
{
    struct words spools = search(tree, name_base(spool));
    const char *first = NULL;
    size_t count = 0;
    for (size_t i = 0; i < spools.count; i++)
        if (!lies_in_any(spools.items[i], named) && !count++)
            first = spools.items[i];
    if (count)
        diag_warning("%s: this spool is not among the inputs (%zu such in all); a "
                     "relative ARCTALLY_DIR makes one wherever a program starts, so name them all, "
                     "and give it a full path in future",
                     first, count);
    words_free(&spools);
}

void warn_of_scattered_spools(const struct operands *operands)
{
    struct words named = {0};
    for (size_t i = 0; i < operands->count; i++) {
        char *real = operands->items[i].is_folder ? realpath(operands->items[i].path, NULL) : NULL;
        if (real)
            *APPEND(named.items, named.count) = real;
    }
    struct tree tree = {0};
    const char *spool = NULL;
    for (size_t i = 0; !tree.build && i < named.count; i++)
        tree = tree_of_spool(spool = named.items[i]);
    if (tree.build && name_below(spool, tree.project))
        warn_of_others(spool, tree, &named);

    const char *only = operands->count == 1 ? operands->items->path : "/";
    char here[] = ".";
    if (!strchr(only, '/') && !operands->items->contents.size && access(only, F_OK) != 0)
        warn_of_others(only, (struct tree){.project = here}, &named);
    tree_free(tree);
    words_free(&named);
}
