/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Exclusive locks on files whose names may pass to other files.
 *
 * They are fcntl locks, which GCC's tools respect, and belong to the open file description: they
 * exclude other threads too, and last as long as any descriptor or mapping of that description.
 * Functions return 0, or one of these, or another errno value. Async-signal-safe.
 *
 *   ESTALE     the name has passed to another file, or is gone: open it again
 *   ETIMEDOUT  someone else held the lock until the deadline
 *   ENOLCK     locks fail here, or are granted without effect */
#ifndef ARCTALLY_STORE_LOCK_H
#define ARCTALLY_STORE_LOCK_H

#include <stdint.h>
#include <sys/stat.h>

/* A moment `timeout_ms` from now. */
int64_t lock_deadline(unsigned timeout_ms);

/* A deadline that has passed, so that there is one attempt. */
enum { LOCK_AT_ONCE = 0 };

/* Locks all of `fd`, which was opened for writing as `path`, and fills in its status. Whatever the
 * result, end with lock_close. */
int lock_file(int fd, const char *path, int64_t deadline, struct stat *status);

void lock_close(int fd);

/* The three steps of lock_file. The first locks the one byte at `offset`, or else all. */
enum { LOCK_WHOLE_FILE = -1 };
int lock_acquire(int fd, int offset, int64_t deadline);
int lock_check_effect(int fd);
int lock_check_name(int fd, const char *path, struct stat *status);

#endif
