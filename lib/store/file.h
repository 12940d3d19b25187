/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Whole reads and writes, and the other file operations that need more than one system call.
 *
 * Functions return 0 or an errno value unless they say otherwise. They retry after EINTR and short
 * transfers, and call no function of libc. Async-signal-safe. */
#ifndef ARCTALLY_STORE_FILE_H
#define ARCTALLY_STORE_FILE_H

#include "base/cursor.h"
#include "base/number.h"
#include "base/scratch.h"

#include <sys/stat.h>

/* A descriptor, or a negated errno value. It is closed on exec, and is above 2 if any such is free:
 * a program that has closed its standard output may still write to it. A FIFO does not block, but
 * a lease does. */
int file_open(const char *path, int flags);

/* Makes a file that did not exist, and any folders above it. Returns as file_open does. */
int file_create_with_mode(const char *path, mode_t mode);

enum { FILE_USUAL_MODE = 0666 };

static inline int file_create(const char *path)
{
    return file_create_with_mode(path, FILE_USUAL_MODE);
}

/* Makes the folders that lead to `path`. */
int file_make_parents(const char *path);

int file_status(int fd, struct stat *status);

/* Of the name itself, even if it is a symbolic link. */
int file_name_status(const char *path, struct stat *status);

static inline bool file_is_same(const struct stat *a, const struct stat *b)
{
    return a->st_ino == b->st_ino && a->st_dev == b->st_dev;
}

/* Nanoseconds since 1970. */
static inline int64_t file_time_written(const struct stat *status)
{
    return status->st_mtim.tv_sec * NS_PER_SECOND + status->st_mtim.tv_nsec;
}

/* The first `size` bytes, or as many as there are, aligned to 16. Holes take no memory. */
int file_read(int fd, size_t size, struct scratch *scratch, struct span *contents);

/* EIO if the file ends too soon. */
int file_read_at(int fd, void *bytes, size_t size, uint64_t offset);

/* For `count` pieces of `unit` bytes from `offset` on, sets the flag of each that was never
 * written, not even through a mapping. False if the file system cannot be trusted to tell. */
bool file_find_holes(int fd, size_t offset, size_t unit, bool *holes, size_t count);

/* All of a regular file. EINVAL for any other kind. */
int file_load(const char *path, struct scratch *scratch, struct span *contents);

int file_write(int fd, struct span bytes, uint64_t offset);

/* Gets disk blocks for a range that holds nothing yet, so that a store to its mapping cannot fail.
 */
int file_reserve(int fd, uint64_t offset, uint64_t size);

/* The same for a range that may hold data, where the file system can. The size stays. */
int file_keep_reserved(int fd, uint64_t offset, uint64_t size);

/* A network file system may report a failed write only here. */
int file_close(int fd);

int file_remove(const char *path);
int file_remove_folder(const char *path);
int file_rename(const char *from, const char *to);

/* EEXIST if `to` exists, and ENOTSUP if the file system cannot promise that in one step. */
int file_rename_new(const char *from, const char *to);

/* As file_rename, but faster where `to` exists. A kill may leave the old file at `from`. */
int file_supersede(const char *from, const char *to);

#endif
