/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/walk.h"

#include "cli/memory.h"
#include "cli/names.h"

#include <dirent.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct item {
    char *path;
    bool is_folder;
};

struct walk {
    pthread_mutex_t lock;
    const struct operands *operands;
    size_t started; /* The last of these is being searched. */
    const char *const *suffixes;

    struct item *stack;
    size_t depth, capacity;

    bool leaves_out;
    struct stat left_out;
    size_t link_count;
    char *first_link;
};

struct walk *walk_open(const struct operands *operands, const char *const *suffixes,
                       const char *leave_out)
{
    struct walk *walk = xcalloc(1, sizeof *walk);
    pthread_mutex_init(&walk->lock, NULL);
    walk->operands = operands;
    walk->suffixes = suffixes;
    walk->leaves_out = leave_out && stat(leave_out, &walk->left_out) == 0;
    return walk;
}

static void push(struct walk *walk, struct item item)
{
    if (walk->depth == walk->capacity) {
        walk->capacity = 2 * walk->capacity + 64;
        walk->stack = xreallocarray(walk->stack, walk->capacity, sizeof item);
    }
    walk->stack[walk->depth++] = item;
}

static const struct operand *current_operand(const struct walk *walk)
{
    return &walk->operands->items[walk->started - 1];
}

static bool is_wanted(const struct walk *walk, const char *name)
{
    for (const char *const *suffix = walk->suffixes; *suffix; suffix++)
        if (name_ends_with(name, *suffix))
            return true;
    return false;
}

static bool is_left_out(const struct walk *walk, const struct dirent *entry, struct item item)
{
    /* A mount point's entry has the inode of the folder underneath. */
    struct stat status;
    return walk->leaves_out && (item.is_folder || entry->d_ino == walk->left_out.st_ino) &&
           stat(item.path, &status) == 0 && status.st_ino == walk->left_out.st_ino &&
           status.st_dev == walk->left_out.st_dev;
}

static void note_link(struct walk *walk, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode))
        return;
    char *target = realpath(path, NULL), *root = realpath(current_operand(walk)->path, NULL);
    if (target && root && !name_below(target, root) && !walk->link_count++)
        walk->first_link = xstrdup(path);
    free(target);
    free(root);
}

static void consider(struct walk *walk, const char *folder, const struct dirent *entry)
{
    if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0)
        return;
    bool wanted = is_wanted(walk, entry->d_name);
    unsigned type = entry->d_type;
    if (type == DT_REG && !wanted)
        return;

    struct item item = {name_join(folder, entry->d_name), false};
    struct stat status;
    if (type == DT_UNKNOWN && lstat(item.path, &status) == 0)
        type = IFTODT(status.st_mode);
    if (type == DT_LNK && !wanted)
        note_link(walk, item.path);
    item.is_folder = type == DT_DIR;
    if ((item.is_folder || wanted) && !is_left_out(walk, entry, item))
        push(walk, item);
    else
        free(item.path);
}

static int last_name_first(const void *a, const void *b)
{
    return strcmp(((const struct item *)b)->path, ((const struct item *)a)->path);
}

/* Returns 0 or errno. */
static int push_contents(struct walk *walk, const char *folder)
{
    DIR *stream = opendir(folder);
    if (!stream)
        return errno;
    size_t first = walk->depth;
    for (struct dirent *entry; (errno = 0, entry = readdir(stream));)
        consider(walk, folder, entry);
    int error = errno;
    closedir(stream);
    if (walk->depth > first)
        qsort(walk->stack + first, walk->depth - first, sizeof *walk->stack, last_name_first);
    return error;
}

static bool find_next(struct walk *walk, struct walk_entry *entry)
{
    for (;;) {
        bool in_folder = walk->depth > 0;
        if (!in_folder && walk->started == walk->operands->count)
            return false;
        walk->started += !in_folder;
        const struct operand *operand = current_operand(walk);
        struct item item = in_folder ? walk->stack[--walk->depth]
                                     : (struct item){xstrdup(operand->path), operand->is_folder};

        int error = item.is_folder ? push_contents(walk, item.path) : 0;
        if (!item.is_folder || error) {
            const char *name = in_folder ? name_below(item.path, operand->path) : NULL;
            *entry = (struct walk_entry){item.path, name ? name : name_base(item.path), operand,
                                         in_folder, error};
            return true;
        }
        free(item.path);
    }
}

bool walk_next(struct walk *walk, struct walk_entry *entry)
{
    pthread_mutex_lock(&walk->lock);
    bool found = find_next(walk, entry);
    pthread_mutex_unlock(&walk->lock);
    return found;
}

bool walk_may_vanish(const struct walk_entry *entry)
{
    struct stat status;
    return entry->in_folder && name_ends_with(entry->path, ".dyn") &&
           (lstat(entry->path, &status) != 0 || !S_ISLNK(status.st_mode));
}

void walk_warn_of_links(const struct walk *walk)
{
    if (walk->link_count)
        diag_warning("%s: a link to a folder is not followed (%zu in all); name it as an input if "
                     "it holds profiles",
                     walk->first_link, walk->link_count);
}

void walk_close(struct walk *walk)
{
    while (walk->depth)
        free(walk->stack[--walk->depth].path);
    pthread_mutex_destroy(&walk->lock);
    free(walk->stack);
    free(walk->first_link);
    free(walk);
}
