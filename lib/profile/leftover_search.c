/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "profile/leftover_search.h"

#include "cli/memory.h"
#include "cli/names.h"
#include "leftover/names.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool path_is_leftover(const char *path)
{
    const char *name = name_base(path);
    if (!leftover_is_overflow_name(name))
        return leftover_is_first_name(name);
    char *folder = name_folder(path);
    bool is_leftover = leftover_is_overflow_folder(name_base(folder));
    free(folder);
    return is_leftover;
}

static bool is_own(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && status.st_uid == geteuid();
}

static void search(const char *folder, bool only_own, struct words *paths)
{
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        bool is_overflow = leftover_is_overflow_folder(entry->d_name);
        if (!is_overflow && !name_ends_with(entry->d_name, ".dyn"))
            continue;
        char *path = name_join(folder, entry->d_name);
        if (is_overflow)
            search(path, only_own, paths);
        else if (path_is_leftover(path) && (!only_own || is_own(path)))
            words_add(paths, path);
        free(path);
    }
    if (listing)
        closedir(listing);
}

void leftovers_in(const char *folder, struct words *paths)
{
    search(folder, false, paths);
}

/* With its links resolved as far as it exists. Malloc'ed. */
static char *real_path(const char *path)
{
    char *real = realpath(path, NULL), *above = name_folder(path);
    if (!real && strlen(above) < strlen(path)) {
        char *real_above = real_path(above);
        real = name_join(real_above, name_base(path));
        free(real_above);
    }
    free(above);
    return real ? real : xstrdup(path);
}

void leftovers_above(const char *folder, struct words *paths)
{
    char *path = real_path(folder);
    for (char *slash; (slash = strrchr(path, '/')) && slash[1];) {
        slash[slash == path] = '\0';
        search(path, true, paths);
    }
    free(path);
}

char *gcda_name_below(const char *gcda_path, const char *folder)
{
    char *above = name_folder(gcda_path), *real_above = real_path(above);
    char *path = name_join(real_above, name_base(gcda_path)), *real_folder = real_path(folder);
    const char *below = name_below(path, real_folder);
    char *name = below ? xstrdup(below) : NULL;
    free(above);
    free(real_above);
    free(path);
    free(real_folder);
    return name;
}
