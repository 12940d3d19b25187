/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "store/file.h"

#include "store/libc.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <unistd.h>

enum { FIRST_SAFE_DESCRIPTOR = 3, WORTH_SKIPPING_HOLES = 1 << 20 };

#define ERROR_OF(call) (TEMP_FAILURE_RETRY(call) < 0 ? errno : 0)

int file_open(const char *path, int flags)
{
    int fd = (int)TEMP_FAILURE_RETRY(open(path, flags | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, 0666));
    if (fd < 0)
        return -errno;
    int higher =
        fd < FIRST_SAFE_DESCRIPTOR ? fcntl(fd, F_DUPFD_CLOEXEC, FIRST_SAFE_DESCRIPTOR) : -1;
    if (higher < 0)
        return fd;
    close(fd);
    return higher;
}

int file_create(const char *path)
{
    int fd = file_open(path, O_RDWR | O_CREAT | O_EXCL);
    if (fd != -ENOENT)
        return fd;
    int error = file_make_parents(path);
    return error ? -error : file_open(path, O_RDWR | O_CREAT | O_EXCL);
}

/* Works from the deepest folder upwards and back, since usually only the last is missing. */
int file_make_parents(const char *path)
{
    char folder[PATH_MAX];
    size_t size = strlen(path);
    if (size >= sizeof folder)
        return ENAMETOOLONG;
    memcpy(folder, path, size + 1);

    int error = ENOENT;
    size_t end = size, cuts = 0;
    while (error == ENOENT && end > 1) {
        if (folder[--end] != '/')
            continue;
        folder[end] = '\0';
        cuts++;
        error = ERROR_OF(mkdir(folder, 0777));
    }
    for (; cuts > 1 && (!error || error == EEXIST); cuts--) {
        folder[strlen(folder)] = '/';
        error = ERROR_OF(mkdir(folder, 0777));
    }
    return error == EEXIST ? 0 : error;
}

int file_status(int fd, struct stat *status)
{
    return ERROR_OF(fstat(fd, status));
}

int file_name_status(const char *path, struct stat *status)
{
    return ERROR_OF(lstat(path, status));
}

/* Lowers `*end` if the file ends sooner. */
static int read_range(int fd, uint8_t *bytes, size_t start, size_t *end)
{
    while (start < *end) {
        ssize_t got = TEMP_FAILURE_RETRY(pread(fd, bytes, *end - start, (off_t)start));
        if (got < 0)
            return errno;
        if (got == 0)
            *end = start;
        start += (size_t)got;
        bytes += got;
    }
    return 0;
}

int file_read_at(int fd, void *bytes, size_t size, uint64_t offset)
{
    size_t end = offset + size;
    int error = read_range(fd, bytes, offset, &end);
    return error || end == offset + size ? error : EIO;
}

/* Narrows a range to its first run of data, where the file system can tell. */
static void find_data(int fd, size_t *start, size_t *end)
{
    off_t data = lseek(fd, (off_t)*start, SEEK_DATA);
    if (data < 0)
        return;
    *start = (size_t)data < *end ? (size_t)data : *end;
    off_t hole = lseek(fd, data, SEEK_HOLE);
    if (hole > data && (size_t)hole < *end)
        *end = (size_t)hole;
}

/* Elsewhere the question costs a write-back, or has been known to get a wrong answer. */
static bool tells_of_mapped_pages(int fd)
{
    enum { EXT4 = 0xef53, TMPFS = 0x01021994, XFS = 0x58465342 };
    struct statfs system;
    return fstatfs(fd, &system) == 0 &&
           (system.f_type == EXT4 || system.f_type == TMPFS || system.f_type == XFS);
}

bool file_find_holes(int fd, size_t offset, size_t unit, bool *holes, size_t count)
{
    if (!tells_of_mapped_pages(fd))
        return false;
    for (size_t next = 0; next < count;) {
        size_t start = offset + next * unit, end = offset + count * unit;
        find_data(fd, &start, &end);
        while (next < (start - offset) / unit)
            holes[next++] = true;
        next = (end - offset + unit - 1) / unit;
    }
    return true;
}

int file_read(int fd, size_t size, struct scratch *scratch, struct span *contents)
{
    uint8_t *bytes = scratch_take(scratch, size, 1);
    if (!bytes)
        return ENOMEM;
    for (size_t start = 0; start < size;) {
        size_t end = size;
        if (size >= WORTH_SKIPPING_HOLES)
            find_data(fd, &start, &end);
        size_t reached = end;
        int error = read_range(fd, bytes + start, start, &reached);
        if (error)
            return error;
        if (reached < end)
            size = reached;
        start = end;
    }
    *contents = (struct span){bytes, size};
    return 0;
}

int file_load(const char *path, struct scratch *scratch, struct span *contents)
{
    int fd = file_open(path, O_RDONLY);
    if (fd < 0)
        return -fd;
    struct stat status;
    int error = file_status(fd, &status);
    if (!error)
        error = S_ISREG(status.st_mode) ? file_read(fd, (size_t)status.st_size, scratch, contents)
                                        : EINVAL;
    close(fd);
    return error;
}

int file_write(int fd, struct span bytes, uint64_t offset)
{
    for (size_t done = 0; done < bytes.size;) {
        ssize_t put = TEMP_FAILURE_RETRY(
            pwrite(fd, bytes.bytes + done, bytes.size - done, (off_t)(offset + done)));
        if (put <= 0)
            return put < 0 ? errno : ENOSPC;
        done += (size_t)put;
    }
    return 0;
}

static int allocate(int fd, uint64_t offset, uint64_t size)
{
    int error = size ? ERROR_OF(fallocate(fd, 0, (off_t)offset, (off_t)size)) : 0;
    return error == ENOSYS ? EOPNOTSUPP : error;
}

int file_keep_reserved(int fd, uint64_t offset, uint64_t size)
{
    int error = allocate(fd, offset, size);
    return error == EOPNOTSUPP ? 0 : error;
}

int file_reserve(int fd, uint64_t offset, uint64_t size)
{
    int error = allocate(fd, offset, size);
    if (error != EOPNOTSUPP)
        return error;

    static uint8_t zeros[64 << 10]; /* Not const, which would put them in every program's file. */
    error = 0;
    for (uint64_t done = 0; !error && done < size; done += sizeof zeros) {
        size_t part = size - done < sizeof zeros ? (size_t)(size - done) : sizeof zeros;
        error = file_write(fd, (struct span){zeros, part}, offset + done);
    }
    return error;
}

/* Linux has closed the descriptor even after EINTR. */
int file_close(int fd)
{
    return close(fd) < 0 && errno != EINTR ? errno : 0;
}

int file_remove(const char *path)
{
    return ERROR_OF(unlink(path));
}

int file_rename(const char *from, const char *to)
{
    return ERROR_OF(rename(from, to));
}

/* Older C libraries have no wrapper. */
static int rename_with(const char *from, const char *to, unsigned flags)
{
    int error = ERROR_OF(syscall(SYS_renameat2, AT_FDCWD, from, AT_FDCWD, to, flags));
    return error == EINVAL || error == ENOSYS ? ENOTSUP : error;
}

int file_rename_new(const char *from, const char *to)
{
    return rename_with(from, to, RENAME_NOREPLACE);
}

/* A plain rename over a file makes ext4 start writing the new one to disk. */
int file_supersede(const char *from, const char *to)
{
    if (rename_with(from, to, RENAME_EXCHANGE))
        return file_rename(from, to);
    file_remove(from);
    return 0;
}
