/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Exclusive locks on files whose names may pass to other files.
 *
 * They are fcntl locks, which GCC's tools respect, and belong to the open file description: they
 * exclude other threads too, and survive the closing of other descriptors. Async-signal-safe. */
#ifndef ARCTALLY_STORE_LOCK_H
#define ARCTALLY_STORE_LOCK_H

#include <stdint.h>
#include <sys/stat.h>

/* A moment `timeout_ms` from now, for lock_file. */
int64_t lock_deadline(unsigned timeout_ms);

/* Locks `fd`, which was opened for writing as `path`, and fills in its status. Returns 0, or:
 *
 *   ESTALE     the name has passed to another file, or is gone: open it again
 *   ETIMEDOUT  someone else held the lock until the deadline
 *   ENOLCK     locks fail here, or are granted without effect
 *
 * or another errno value. Whatever the result, end with lock_close. */
int lock_file(int fd, const char *path, int64_t deadline, struct stat *status);

void lock_close(int fd);

#endif
