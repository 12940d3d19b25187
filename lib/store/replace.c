/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* One rule serves both the file and its temporary: a name belongs to whoever has locked the file
 * that bears it. So a temporary that can be locked is a dead writer's. */
#include "store/replace.h"

#include "store/libc.h"
#include "store/lock.h"
#include "store/path.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

enum { MOST_LINKS = 40, MOST_SET_ASIDE = 100, PERMISSIONS = 0777 };

static int follow_link(struct replacement *file)
{
    char *target = scratch_take(file->scratch, PATH_MAX + 1, 1);
    if (!target)
        return ENOMEM;
    if (readlink(file->path, target, PATH_MAX) < 0)
        return errno == EINVAL ? ELOOP : errno;
    const char *folder = *target == '/' ? "" : path_folder(file->scratch, file->path);
    const char *path = PATH_JOIN(file->scratch, folder, target);
    if (!path)
        return ENOMEM;
    file->path = path;
    return 0;
}

/* Locks what was just opened, or passes on why it was not. Returns as file_open does. */
static int locked(int fd, const char *path, int64_t deadline, struct stat *status)
{
    if (fd < 0)
        return fd;
    int error = lock_file(fd, path, deadline, status);
    if (!error && !S_ISREG(status->st_mode))
        error = EINVAL;
    if (error)
        lock_close(fd);
    return error ? -error : fd;
}

/* Where inode numbers are not stable, no attempt would ever be the last. */
static bool is_overdue(const struct replacement *file, unsigned attempts)
{
    return attempts > MOST_LINKS && lock_deadline(0) > file->deadline;
}

int replace_begin(struct replacement *file)
{
    file->contents = (struct span){0};
    file->deadline = lock_deadline(file->timeout_ms);
    for (unsigned attempts = 0, links = 0;; attempts++) {
        int fd = file_open(file->path, O_RDWR | O_NOFOLLOW);
        file->fd = locked(fd, file->path, file->deadline, &file->status);
        if (file->fd >= 0)
            return file_read(file->fd, (size_t)file->status.st_size, file->scratch,
                             &file->contents);
        int error = -file->fd;
        if (error == ELOOP && links++ < MOST_LINKS)
            error = follow_link(file);
        else if (error == ESTALE)
            error = is_overdue(file, attempts) ? ETIMEDOUT : 0;
        if (error)
            return error == ENOENT ? 0 : error;
    }
}

/* Waits for a living writer. What cannot be opened as a regular file is no writer's. */
static int remove_leftover(const struct replacement *file, const char *temporary)
{
    struct stat status;
    int fd = locked(file_open(temporary, O_RDWR | O_NOFOLLOW), temporary, file->deadline, &status);
    if (fd == -ESTALE || fd == -ENOENT)
        return 0;
    if (fd < 0 && fd != -ELOOP && fd != -EINVAL && fd != -ENXIO && fd != -EACCES)
        return -fd;
    int error = file_remove(temporary);
    if (fd >= 0)
        lock_close(fd);
    return error == ENOENT ? 0 : error;
}

static int create_temporary(const struct replacement *file, const char *temporary,
                            struct stat *status)
{
    for (unsigned attempts = 0; !is_overdue(file, attempts); attempts++) {
        int made = file_create(temporary);
        int fd = locked(made, temporary, file->deadline, status);
        if (fd == -EEXIST) {
            int error = remove_leftover(file, temporary);
            if (error)
                return -error;
        } else if (fd != -ESTALE) {
            if (made >= 0 && fd < 0 && fd != -ETIMEDOUT)
                file_remove(temporary);
            return fd;
        }
    }
    return -ETIMEDOUT;
}

/* As far as we may: a file that root has rewritten must stay writable by its owner. */
static void copy_access(int fd, const struct stat *made, const struct stat *old)
{
    if ((made->st_uid != old->st_uid || made->st_gid != old->st_gid) &&
        fchown(fd, old->st_uid, old->st_gid) < 0)
        (void)!fchown(fd, (uid_t)-1, old->st_gid);
    if ((made->st_mode ^ old->st_mode) & PERMISSIONS)
        fchmod(fd, old->st_mode & PERMISSIONS);
}

/* Closing a duplicate reports delayed errors, and keeps the lock. */
static int finish_writing(int fd, bool durable)
{
    int duplicate = durable ? -1 : fcntl(fd, F_DUPFD_CLOEXEC, fd);
    if (duplicate >= 0)
        return file_close(duplicate);
    return TEMP_FAILURE_RETRY(fdatasync(fd)) < 0 ? errno : 0;
}

static int publish_first(const char *temporary, const char *path)
{
    int error = file_rename_new(temporary, path);
    if (error != ENOTSUP)
        return error;
    if (link(temporary, path) == 0) {
        file_remove(temporary);
        return 0;
    }
    /* With no hard links either, the temporary's lock still keeps our own writers out. */
    struct stat status;
    error = file_name_status(path, &status);
    return error == ENOENT ? file_rename(temporary, path) : error ? error : EEXIST;
}

int replace_commit(struct replacement *file, struct span contents)
{
    const char *temporary = PATH_JOIN(file->scratch, file->path, ".tmp");
    if (!temporary)
        return ENOMEM;
    struct stat status = {0};
    int fd = create_temporary(file, temporary, &status);
    if (fd < 0)
        return -fd;

    if (file->fd >= 0)
        copy_access(fd, &status, &file->status);
    int error = file_write(fd, contents, 0);
    if (!error)
        error = finish_writing(fd, file->durable);
    if (!error)
        error = file->fd >= 0 ? file_supersede(temporary, file->path)
                              : publish_first(temporary, file->path);
    if (error)
        file_remove(temporary);
    lock_close(fd);
    return error;
}

int replace_set_aside(struct replacement *file, const char **new_path)
{
    struct stat status;
    const char *name = PATH_JOIN(file->scratch, file->path, ".damaged");
    for (unsigned n = 2; name && n <= MOST_SET_ASIDE && !file_name_status(name, &status); n++)
        name = PATH_JOIN(file->scratch, file->path, ".damaged.", path_decimal(file->scratch, n));
    int error = name ? file_rename(file->path, name) : ENOMEM;
    if (error)
        return error;
    *new_path = name;
    replace_end(file);
    file->contents = (struct span){0};
    return 0;
}

void replace_end(struct replacement *file)
{
    if (file->fd >= 0)
        lock_close(file->fd);
    file->fd = -1;
}
