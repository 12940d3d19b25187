/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "delivery/destination.h"

#include "cli/memory.h"
#include "cli/names.h"
#include "format/segment.h"
#include "store/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The nearest of a path and the folders above it that has a directory entry. */
static char *existing_part(const char *path)
{
    char *part = xstrdup(path);
    for (struct stat status; lstat(part, &status) != 0 && strcmp(part, ".") != 0;) {
        char *above = name_folder(part);
        free(part);
        part = above;
    }
    return part;
}

char *destination_resolve(const char *path)
{
    char *part = existing_part(path), *real = realpath(part, NULL);
    const char *rest = name_below(path, part);
    char *resolved = real ? name_join(real, rest ? rest : path) : xstrdup(path);
    name_resolve(resolved);
    free(real);
    free(part);
    return resolved;
}

char *destination_describe(const char *path, int error)
{
    if (error == ETIMEDOUT)
        return xasprintf("%s: another process holds its lock; merge again when that has ended",
                         path);
    if (error == ENOLCK)
        return xasprintf("%s: locks do not work here; write the sum with -o, or merge on a local "
                         "disk",
                         path);
    if (error == EBADMSG)
        return xasprintf("%s: the list of its runs does not fit its counts; delete it, and a merge "
                         "fills it again from the inputs",
                         path);
    return xasprintf("%s: cannot write it: %s; make room or grant access there, or choose another "
                     "place with -o or --remap",
                     path, strerror(error));
}

bool destination_written(const char *path, int error)
{
    return destination_is_clear(error ? destination_describe(path, error) : NULL);
}

/* A folder that is missing had nothing written to it. One that may not be read cannot be synced,
 * and some file systems, such as those of FUSE, need no such call and refuse it. */
static int sync_folder(const char *folder)
{
    int fd = file_open(folder, O_RDONLY | O_DIRECTORY);
    if (fd < 0)
        return fd == -ENOENT || fd == -EACCES ? 0 : -fd;
    int error = fsync(fd) == 0 || errno == EINVAL || errno == EROFS ? 0 : errno;
    close(fd);
    return error;
}

int destination_sync_name(const char *path)
{
    char *folder = name_folder(path);
    int error = sync_folder(folder);
    free(folder);
    return error;
}

void folder_set_add(struct folder_set *folders, const char *file)
{
    struct stat status;
    char *path = lstat(file, &status) == 0 && S_ISLNK(status.st_mode) ? destination_resolve(file)
                                                                      : xstrdup(file);
    for (bool is_done = false; !is_done;) {
        char *folder = name_folder(path);
        free(path);
        path = folder;
        uint64_t hash = index_hash_text(folder);
        if (index_has(&folders->by_name, hash))
            break;
        index_add(&folders->by_name, hash, folders->names.count);
        words_add(&folders->names, folder);
        is_done = access(folder, F_OK) == 0;
    }
    free(path);
}

bool folder_set_sync(const struct folder_set *folders)
{
    for (size_t i = 0; i < folders->names.count; i++)
        if (!destination_written(folders->names.items[i], sync_folder(folders->names.items[i])))
            return false;
    return true;
}

void folder_set_free(struct folder_set *folders)
{
    words_free(&folders->names);
    index_free(&folders->by_name);
}

/* Returns 0 or errno. */
static int check_folder(const char *path)
{
    char *folder = name_folder(path), *part = existing_part(folder);
    struct stat status;
    int error = 0;
    if (stat(part, &status) == 0 && !S_ISDIR(status.st_mode))
        error = ENOTDIR;
    else if (faccessat(AT_FDCWD, part, W_OK | X_OK, AT_EACCESS) != 0)
        error = errno;
    free(part);
    free(folder);
    return error;
}

static bool holds_kind(int fd, enum input_kind kind)
{
    struct stat status;
    uint8_t magic[SEGMENT_MAGIC_SIZE];
    if (file_status(fd, &status) || !S_ISREG(status.st_mode))
        return false;
    ssize_t size = read(fd, magic, sizeof magic);
    return size == 0 || (size > 0 && input_kind_of((struct span){magic, (size_t)size}) == kind);
}

bool destination_holds(const char *path, enum input_kind kind)
{
    int fd = file_open(path, O_RDONLY | O_NOFOLLOW);
    if (fd < 0)
        return false;
    bool holds = holds_kind(fd, kind);
    close(fd);
    return holds;
}

static bool is_below(const char *path, const char *root)
{
    char *part = existing_part(path), *resolved = destination_resolve(path);
    /* Nobody knows where a link to nothing will lead. */
    bool below = access(part, F_OK) == 0 && name_below(resolved, root);
    free(resolved);
    free(part);
    return below;
}

char *destination_find_obstacle(const char *path, enum input_kind kind, const char *root)
{
    if (root && !is_below(path, root))
        return xasprintf("%s: a symbolic link leads it outside %s; remove the link, or choose "
                         "another output",
                         path, root);
    int fd = file_open(path, O_RDWR);
    bool is_foreign = fd == -EISDIR || fd == -ENXIO || (fd >= 0 && !holds_kind(fd, kind));
    if (fd >= 0)
        close(fd);
    if (is_foreign)
        return xasprintf("%s: this is not a .%s profile, so it is not overwritten; remove it, or "
                         "choose another output",
                         path, input_kind_name(kind));
    int error = fd >= 0 || fd == -ENOENT ? check_folder(path) : -fd;
    return error ? destination_describe(path, error) : NULL;
}

bool destination_is_clear(char *obstacle)
{
    bool is_clear = !obstacle;
    if (obstacle)
        diag_error("%s", obstacle);
    free(obstacle);
    return is_clear;
}
