/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "store/file.h"

#include "base/system.h"

#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/vfs.h>
#include <unistd.h>

enum { FIRST_SAFE_DESCRIPTOR = 3, WORTH_SKIPPING_HOLES = 1 << 20 };

/* The headers of musl, and of glibc before 2.28, lack these flags of renameat2. */
enum { REFUSE_TO_REPLACE = 1, EXCHANGE = 2 };

#define ERROR_OF(...) system_error(SYSTEM_RETRY(__VA_ARGS__))

static int open_with_mode(const char *path, int flags, mode_t mode)
{
    flags |= O_CLOEXEC | O_NOCTTY;
    int fd = (int)SYSTEM_RETRY(openat, AT_FDCWD, path, flags | O_NONBLOCK, mode);
    /* Someone has a lease on the file, as a file server does, and has been asked to give it up. */
    if (fd == -EWOULDBLOCK)
        fd = (int)SYSTEM_RETRY(openat, AT_FDCWD, path, flags, mode);
    if (fd < 0 || fd >= FIRST_SAFE_DESCRIPTOR)
        return fd;
    int higher = (int)SYSTEM(fcntl, fd, F_DUPFD_CLOEXEC, FIRST_SAFE_DESCRIPTOR);
    if (higher < 0)
        return fd;
    file_close(fd);
    return higher;
}

int file_open(const char *path, int flags)
{
    return open_with_mode(path, flags, FILE_USUAL_MODE);
}

int file_create_with_mode(const char *path, mode_t mode)
{
    int fd = open_with_mode(path, O_RDWR | O_CREAT | O_EXCL, mode);
    if (fd != -ENOENT)
        return fd;
    int error = file_make_parents(path);
    return error ? -error : open_with_mode(path, O_RDWR | O_CREAT | O_EXCL, mode);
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
        error = ERROR_OF(mkdirat, AT_FDCWD, folder, 0777);
    }
    for (; cuts > 1 && (!error || error == EEXIST); cuts--) {
        folder[strlen(folder)] = '/';
        error = ERROR_OF(mkdirat, AT_FDCWD, folder, 0777);
    }
    return error == EEXIST ? 0 : error;
}

int file_status(int fd, struct stat *status)
{
    return ERROR_OF(fstat, fd, status);
}

int file_name_status(const char *path, struct stat *status)
{
    return ERROR_OF(newfstatat, AT_FDCWD, path, status, AT_SYMLINK_NOFOLLOW);
}

/* Lowers `*end` if the file ends sooner. */
static int read_range(int fd, uint8_t *bytes, size_t start, size_t *end)
{
    while (start < *end) {
        long got = SYSTEM_RETRY(pread64, fd, bytes, *end - start, start);
        if (got < 0)
            return system_error(got);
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
    long data = SYSTEM(lseek, fd, *start, SEEK_DATA);
    if (data == -ENXIO) /* There is only a hole from here on. */
        *start = *end;
    if (data < 0)
        return;
    *start = (size_t)data < *end ? (size_t)data : *end;
    long hole = SYSTEM(lseek, fd, data, SEEK_HOLE);
    if (hole > data && (size_t)hole < *end)
        *end = (size_t)hole;
}

/* Elsewhere the question costs a write-back, or has been known to get a wrong answer. */
static bool tells_of_mapped_pages(int fd)
{
    enum { EXT4 = 0xef53, TMPFS = 0x01021994, XFS = 0x58465342 };
    struct statfs system = {0};
    return SYSTEM(fstatfs, fd, &system) == 0 &&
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
    struct stat status = {0};
    int error = file_status(fd, &status);
    if (!error)
        error = S_ISREG(status.st_mode) ? file_read(fd, (size_t)status.st_size, scratch, contents)
                                        : EINVAL;
    file_close(fd);
    return error;
}

int file_write(int fd, struct span bytes, uint64_t offset)
{
    for (size_t done = 0; done < bytes.size;) {
        long put = SYSTEM_RETRY(pwrite64, fd, bytes.bytes + done, bytes.size - done, offset + done);
        if (put <= 0)
            return put < 0 ? system_error(put) : ENOSPC;
        done += (size_t)put;
    }
    return 0;
}

static int allocate(int fd, int mode, uint64_t offset, uint64_t size)
{
    int error = size ? ERROR_OF(fallocate, fd, mode, offset, size) : 0;
    return error == ENOSYS ? EOPNOTSUPP : error;
}

int file_keep_reserved(int fd, uint64_t offset, uint64_t size)
{
    int error = allocate(fd, FALLOC_FL_KEEP_SIZE, offset, size);
    return error == EOPNOTSUPP ? 0 : error;
}

int file_reserve(int fd, uint64_t offset, uint64_t size)
{
    int error = allocate(fd, 0, offset, size);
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
    int error = system_error(SYSTEM(close, fd));
    return error == EINTR ? 0 : error;
}

int file_remove(const char *path)
{
    return ERROR_OF(unlinkat, AT_FDCWD, path, 0);
}

int file_remove_folder(const char *path)
{
    return ERROR_OF(unlinkat, AT_FDCWD, path, AT_REMOVEDIR);
}

int file_rename(const char *from, const char *to)
{
    return ERROR_OF(renameat, AT_FDCWD, from, AT_FDCWD, to);
}

static int rename_with(const char *from, const char *to, unsigned flags)
{
    int error = ERROR_OF(renameat2, AT_FDCWD, from, AT_FDCWD, to, flags);
    return error == EINVAL || error == ENOSYS ? ENOTSUP : error;
}

int file_rename_new(const char *from, const char *to)
{
    return rename_with(from, to, REFUSE_TO_REPLACE);
}

/* A plain rename over a file makes ext4 start writing the new one to disk. */
int file_supersede(const char *from, const char *to)
{
    if (rename_with(from, to, EXCHANGE))
        return file_rename(from, to);
    file_remove(from);
    return 0;
}
