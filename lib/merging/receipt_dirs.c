/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merging/receipt_dirs.h"

#include "cli/memory.h"
#include "cli/names.h"
#include "cli/walk.h"
#include "format/dyn.h"
#include "profile/dpi.h"
#include "profile/index.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

enum { LEFTOVER_SECONDS = 10 * 60, KEY_DIGITS = 16, SHELF_DIGITS = 2 };

const char *const HOME_SUFFIXES[] = {DYN_SUFFIX, DPI_SUFFIX, NULL};

struct finder {
    struct homes *homes;
    struct index by_folder, shelves;
    struct operands homeless;
    char *last_folder, *last_real_folder;
};

/* Null if it is missing. */
static char *real_path(struct finder *finder, const struct walk_entry *entry)
{
    struct stat status;
    bool exists = lstat(entry->path, &status) == 0;
    if (exists ? !S_ISREG(status.st_mode) : !entry->in_folder)
        return realpath(entry->path, NULL);
    char *folder = name_folder(entry->path);
    if (!finder->last_folder || strcmp(folder, finder->last_folder) != 0) {
        free(finder->last_real_folder);
        finder->last_real_folder = realpath(folder, NULL);
    }
    free(finder->last_folder);
    finder->last_folder = folder;
    return finder->last_real_folder ? name_join(finder->last_real_folder, name_base(entry->path))
                                    : NULL;
}

/* Whether the text starts with "xx/KEY", as store/spool_file.h names them. */
static bool starts_with_shelf(const char *text)
{
    const char *key = text + SHELF_DIGITS + 1;
    return strcspn(text, "/") == SHELF_DIGITS && text[SHELF_DIGITS] &&
           strspn(key, "0123456789abcdef") == KEY_DIGITS &&
           memcmp(text, key + KEY_DIGITS - SHELF_DIGITS, SHELF_DIGITS) == 0;
}

/* Where the shelf's name starts in the path of a file in a spool, or 0. */
static size_t shelf_offset(const char *path)
{
    size_t at = strlen(path);
    for (int slashes = 0; name_ends_with(path, DYN_SUFFIX) && at > 0 && slashes < 3; at--)
        if (path[at - 1] == '/' && ++slashes > 1 && starts_with_shelf(path + at))
            return at;
    return 0;
}

static struct home *home_at(struct finder *finder, const char *path)
{
    struct homes *homes = finder->homes;
    char *folder = name_folder(path);
    uint64_t hash = index_hash_text(folder);
    for (struct index_search at = index_search(&finder->by_folder, hash); index_next(&at);) {
        if (strcmp(homes->items[at.item].folder, folder) == 0) {
            free(folder);
            return &homes->items[at.item];
        }
    }
    index_add(&finder->by_folder, hash, homes->count);
    *APPEND(homes->items, homes->count) = (struct home){.folder = folder};
    return &homes->items[homes->count - 1];
}

/* A file may be renamed before it is read, but only within its shelf. So that is the operand, if
 * the search came through it. */
static void add_input(struct finder *finder, const struct walk_entry *entry, char *real)
{
    size_t shelf = shelf_offset(real), shelf_in_name = shelf_offset(entry->path);
    if (shelf)
        real[shelf + SHELF_DIGITS] = '\0';
    struct home *home = home_at(finder, real);
    home->has_dyn |= name_ends_with(entry->path, DYN_SUFFIX);
    if (!shelf || !entry->in_folder || entry->name > entry->path + shelf_in_name) {
        operands_add_path(&home->operands, entry->path, 1);
        return;
    }
    char *operand = xasprintf("%.*s", (int)(shelf_in_name + SHELF_DIGITS), entry->path);
    struct index_search search = index_search(&finder->shelves, index_hash_text(operand));
    if (!index_next(&search)) {
        index_add(&finder->shelves, search.hash, 0);
        operands_add_path(&home->operands, operand, 1);
    }
    free(operand);
}

static void consider(struct finder *finder, const struct walk_entry *entry)
{
    struct stat status;
    if (entry->in_folder && name_ends_with(entry->path, DYN_TEMPORARY_SUFFIX)) {
        if (lstat(entry->path, &status) == 0 && time(NULL) - status.st_mtime > LEFTOVER_SECONDS)
            words_add(&finder->homes->leftovers, entry->path);
        return;
    }
    char *real = entry->error ? NULL : real_path(finder, entry);
    if (real)
        add_input(finder, entry, real);
    else
        operands_add_path(&finder->homeless, entry->path, 1);
    free(real);
}

static int home_order(const void *a, const void *b)
{
    const struct home *x = a, *y = b;
    return x->has_dyn != y->has_dyn ? y->has_dyn - x->has_dyn : strcmp(x->folder, y->folder);
}

void homes_find(struct homes *homes, const struct operands *operands)
{
    static const char *const suffixes[] = {DYN_SUFFIX, DPI_SUFFIX, DYN_TEMPORARY_SUFFIX, NULL};
    struct finder finder = {.homes = homes};
    struct walk *walk = walk_open(operands, suffixes, NULL);
    for (struct walk_entry entry; walk_next(walk, &entry); free(entry.path))
        consider(&finder, &entry);
    walk_warn_of_links(walk);
    walk_close(walk);

    if (homes->count)
        qsort(homes->items, homes->count, sizeof *homes->items, home_order);
    else
        *APPEND(homes->items, homes->count) = (struct home){0};
    for (size_t i = 0; i < finder.homeless.count; i++)
        operands_add_path(&homes->items->operands, finder.homeless.items[i].path, 1);
    operands_free(&finder.homeless);
    index_free(&finder.by_folder);
    index_free(&finder.shelves);
    free(finder.last_folder);
    free(finder.last_real_folder);
}

void homes_free(struct homes *homes)
{
    for (size_t i = 0; i < homes->count; i++) {
        free(homes->items[i].folder);
        operands_free(&homes->items[i].operands);
    }
    free(homes->items);
    words_free(&homes->leftovers);
}
