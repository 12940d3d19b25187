/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "store/lock.h"

#include "store/file.h"
#include "store/libc.h"

#include <errno.h>
#include <fcntl.h>
#include <time.h>
#include <unistd.h>

enum { MILLISECOND = 1000000, FIRST_PAUSE = 50000, LONGEST_PAUSE = 16 * MILLISECOND };

static int64_t now(void)
{
    struct timespec time = {0};
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (int64_t)time.tv_sec * 1000 * MILLISECOND + time.tv_nsec;
}

int64_t lock_deadline(unsigned timeout_ms)
{
    return now() + (int64_t)timeout_ms * MILLISECOND;
}

/* Polls, because only a signal can end a blocking wait, and signals are the program's. */
static int acquire(int fd, int64_t deadline)
{
    for (long pause = FIRST_PAUSE;; pause = pause < LONGEST_PAUSE ? 2 * pause : pause) {
        struct flock lock = {.l_type = F_WRLCK};
        if (TEMP_FAILURE_RETRY(fcntl(fd, F_OFD_SETLK, &lock)) == 0)
            return 0;
        if (errno != EAGAIN && errno != EACCES)
            return ENOLCK;
        int64_t time = now();
        if (time >= deadline)
            return ETIMEDOUT;
        /* The clock's low digits keep waiters from waking together. */
        nanosleep(&(struct timespec){.tv_nsec = pause / 2 + (long)(time % (pause / 2))}, NULL);
    }
}

/* A classic lock has another owner than ours, so ours must be seen to stand in its way. */
static bool is_effective(int fd)
{
    struct flock probe = {.l_type = F_WRLCK};
    return fcntl(fd, F_GETLK, &probe) < 0 || probe.l_type != F_UNLCK;
}

int lock_file(int fd, const char *path, int64_t deadline, struct stat *status)
{
    int error = acquire(fd, deadline);
    if (error)
        return error;
    if (!is_effective(fd))
        return ENOLCK;

    struct stat named;
    error = file_status(fd, status);
    if (!error)
        error = file_name_status(path, &named);
    return error == ENOENT || (!error && !file_is_same(status, &named)) ? ESTALE : error;
}

/* Closing alone would leave the lock with any child that was forked meanwhile. */
void lock_close(int fd)
{
    struct flock lock = {.l_type = F_UNLCK};
    fcntl(fd, F_OFD_SETLK, &lock);
    close(fd);
}
