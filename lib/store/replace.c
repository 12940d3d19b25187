/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* One rule serves both the file and its temporary: a name belongs to whoever has locked the file
 * that bears it. So a temporary that can be locked is a dead writer's. */
#include "store/replace.h"

#include "base/checksum.h"
#include "base/system.h"
#include "store/lock.h"
#include "store/path.h"

#include <fcntl.h>
#include <limits.h>
#include <string.h>

enum { MOST_LINKS = 40, MOST_SET_ASIDE = 100, PERMISSIONS = 0777 };

static int follow_link(struct replacement *file)
{
    char *target = scratch_take(file->scratch, PATH_MAX + 1, 1);
    if (!target)
        return ENOMEM;
    int error = system_error(SYSTEM(readlinkat, AT_FDCWD, file->path, target, PATH_MAX));
    if (error)
        return error == EINVAL ? ELOOP : error;
    const char *folder = *target == '/' ? "" : path_folder(file->scratch, file->path);
    const char *path = PATH_JOIN(file->scratch, folder, target);
    if (!path)
        return ENOMEM;
    file->path = path;
    return 0;
}

/* The clock is read only once someone is in the way. */
static int64_t deadline_of(struct replacement *file)
{
    if (!file->deadline)
        file->deadline = lock_deadline(file->timeout_ms);
    return file->deadline;
}

/* Locks what was just opened, or passes on why it was not. Returns as file_open does. */
static int locked(struct replacement *file, int fd, const char *path, struct stat *status)
{
    if (fd < 0)
        return fd;
    int error = lock_acquire(fd, LOCK_WHOLE_FILE, LOCK_AT_ONCE);
    if (error == ETIMEDOUT)
        error = lock_acquire(fd, LOCK_WHOLE_FILE, deadline_of(file));
    if (!error)
        error = lock_check_name(fd, path, status);
    if (!error && !S_ISREG(status->st_mode))
        error = EINVAL;
    if (!error && status->st_dev != file->known.sound_device)
        error = lock_check_effect(fd);
    if (error)
        lock_close(fd);
    else
        file->known.sound_device = status->st_dev;
    return error ? -error : fd;
}

/* Where inode numbers are not stable, no attempt would ever be the last. */
static bool is_overdue(struct replacement *file, unsigned attempts)
{
    return attempts > MOST_LINKS && lock_deadline(0) > deadline_of(file);
}

/* To note the time of a read costs as much as the read, and only a file's owner may skip that. */
static int open_existing(struct replacement *file)
{
    int flags = O_RDWR | O_NOFOLLOW;
    int fd = file->known.has_met_other_owner ? -EPERM : file_open(file->path, flags | O_NOATIME);
    if (fd != -EPERM)
        return fd;
    file->known.has_met_other_owner = true;
    return file_open(file->path, flags);
}

int replace_begin(struct replacement *file)
{
    file->contents = (struct span){0};
    file->deadline = 0;
    for (unsigned attempts = 0, links = 0;; attempts++) {
        file->fd = locked(file, open_existing(file), file->path, &file->status);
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

/* The file's path with a suffix. A name that would be too long gives way to its checksum. */
static const char *path_with(const struct replacement *file, const char *suffix)
{
    const char *folder = path_folder(file->scratch, file->path);
    if (!folder || !suffix)
        return NULL;
    const char *name = file->path + strlen(folder);
    struct span text = {(const uint8_t *)name, strlen(name)};
    if (text.size + strlen(suffix) > NAME_MAX)
        name = path_hex(file->scratch, checksum(text), 16);
    return PATH_JOIN(file->scratch, folder, name, suffix);
}

/* Waits for a living writer. What cannot be opened as a regular file is no writer's. */
static int remove_dead_temporary(struct replacement *file, const char *temporary)
{
    struct stat status;
    int fd = locked(file, file_open(temporary, O_RDWR | O_NOFOLLOW), temporary, &status);
    if (fd == -ESTALE || fd == -ENOENT)
        return 0;
    if (fd < 0 && fd != -ELOOP && fd != -EINVAL && fd != -ENXIO && fd != -EACCES)
        return -fd;
    int error = file_remove(temporary);
    if (fd >= 0)
        lock_close(fd);
    return error == ENOENT ? 0 : error;
}

static int create_shared_temporary(struct replacement *file, const char *temporary,
                                   struct stat *status)
{
    for (unsigned attempts = 0; !is_overdue(file, attempts); attempts++) {
        int made = file_create(temporary);
        int fd = locked(file, made, temporary, status);
        if (fd == -EEXIST) {
            int error = remove_dead_temporary(file, temporary);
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

static int create_own_temporary(const char *temporary, struct stat *status)
{
    int fd = file_create(temporary);
    if (fd == -EEXIST && !file_remove(temporary))
        fd = file_create(temporary);
    if (fd >= 0)
        file_status(fd, status);
    return fd;
}

/* As far as we may: a file that root has rewritten must stay writable by its owner. */
static void copy_access(int fd, const struct stat *made, const struct stat *old)
{
    if ((made->st_uid != old->st_uid || made->st_gid != old->st_gid) &&
        SYSTEM(fchown, fd, old->st_uid, old->st_gid) < 0)
        SYSTEM(fchown, fd, (uid_t)-1, old->st_gid);
    if ((made->st_mode ^ old->st_mode) & PERMISSIONS)
        SYSTEM(fchmod, fd, old->st_mode & PERMISSIONS);
}

/* Closing a duplicate reports delayed errors, and keeps the lock. */
static int finish_writing(int fd, bool durable)
{
    int duplicate = durable ? -1 : (int)SYSTEM(fcntl, fd, F_DUPFD_CLOEXEC, fd);
    return duplicate >= 0 ? file_close(duplicate) : system_error(SYSTEM_RETRY(fdatasync, fd));
}

/* Gives the name to the temporary file, unless another file has it. */
static int publish_first(const char *temporary, const char *path)
{
    int error = file_rename_new(temporary, path);
    if (error != ENOTSUP)
        return error;
    /* This file system cannot tell. An empty file can be made safely, then locked and replaced. */
    int fd = file_create(path);
    if (fd >= 0)
        file_close(fd);
    return fd < 0 ? -fd : EEXIST;
}

static int tell(const struct replacement *file, enum replace_step step, struct span contents)
{
    return file->observe ? file->observe(file->observer, step, contents) : 0;
}

static int publish(const struct replacement *file, const char *temporary, struct span contents)
{
    int error = tell(file, REPLACE_WILL_RENAME, contents);
    if (error)
        return error;
    error = file->is_unlocked ? file_rename(temporary, file->path)
            : file->fd >= 0   ? file_supersede(temporary, file->path)
                              : publish_first(temporary, file->path);
    if (error)
        tell(file, REPLACE_HAS_FAILED, contents);
    return error;
}

static int commit_by_rename(struct replacement *file, struct span contents)
{
    const char *shared = path_with(file, ".tmp"), *own = file->own_temporary;
    if (!shared)
        return ENOMEM;
    if (own && !file->is_unlocked)
        remove_dead_temporary(file, shared);
    struct stat status = {0};
    int fd =
        own ? create_own_temporary(own, &status) : create_shared_temporary(file, shared, &status);
    if (fd < 0)
        return -fd;

    if (file->fd >= 0 || (file->is_unlocked && file->status.st_mode))
        copy_access(fd, &status, &file->status);
    int error = file_write(fd, contents, 0);
    if (!error && (file->durable || !own))
        error = finish_writing(fd, file->durable);
    int late_error = own ? file_close(fd) : 0;
    if (!error)
        error = late_error ? late_error : publish(file, own ? own : shared, contents);
    if (error)
        file_remove(own ? own : shared);
    if (!own)
        lock_close(fd);
    return error;
}

static int commit_in_place(const struct replacement *file, struct span contents)
{
    int error = file_keep_reserved(file->fd, 0, contents.size);
    if (!error)
        error = tell(file, REPLACE_WILL_OVERWRITE, contents);
    if (!error)
        error = file_write(file->fd, contents, 0);
    if (!error && contents.size < (size_t)file->status.st_size)
        error = system_error(SYSTEM_RETRY(ftruncate, file->fd, contents.size));
    if (error)
        return error;
    tell(file, REPLACE_HAS_OVERWRITTEN, contents);
    return file->durable ? finish_writing(file->fd, true) : 0;
}

/* The last three are for a file that is a mount point, or a link to another file system. */
bool replace_is_forbidden(int error)
{
    return error == EACCES || error == EPERM || error == ENAMETOOLONG || error == EROFS ||
           error == EBUSY || error == EXDEV;
}

int replace_commit(struct replacement *file, struct span contents)
{
    int error = commit_by_rename(file, contents);
    if (file->may_overwrite && file->fd >= 0 && replace_is_forbidden(error))
        error = commit_in_place(file, contents);
    return error;
}

int replace_set_aside(struct replacement *file, const char **new_path)
{
    struct scratch *scratch = file->scratch;
    struct stat status;
    const char *name = path_with(file, ".damaged");
    for (unsigned n = 2; name && n <= MOST_SET_ASIDE && !file_name_status(name, &status); n++)
        name = path_with(file, PATH_JOIN(scratch, ".damaged.", path_decimal(scratch, n)));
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
    if (file->fd >= 0 && file->is_only_thread)
        file_close(file->fd);
    else if (file->fd >= 0)
        lock_close(file->fd);
    file->fd = -1;
}
