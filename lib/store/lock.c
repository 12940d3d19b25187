/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "store/lock.h"

#include "base/number.h"
#include "base/system.h"
#include "store/file.h"

#include <fcntl.h>
#include <time.h>

enum { FIRST_PAUSE_NS = 50000, LONGEST_PAUSE_NS = 16 * NS_PER_MS };

int64_t lock_deadline(unsigned timeout_ms)
{
    return system_uptime() + (int64_t)timeout_ms * NS_PER_MS;
}

/* Polls, because only a signal can end a blocking wait, and signals are the program's. */
int lock_acquire(int fd, int offset, int64_t deadline)
{
    struct flock lock = {.l_type = F_WRLCK};
    if (offset != LOCK_WHOLE_FILE)
        lock.l_start = offset, lock.l_len = 1;
    for (long pause = FIRST_PAUSE_NS;; pause = pause < LONGEST_PAUSE_NS ? 2 * pause : pause) {
        int error = system_error(SYSTEM_RETRY(fcntl, fd, F_OFD_SETLK, &lock));
        if (error != EAGAIN && error != EACCES)
            return error ? ENOLCK : 0;
        int64_t time = system_uptime();
        if (time >= deadline)
            return ETIMEDOUT;
        /* The clock's low digits keep waiters from waking together. */
        struct timespec wait = {.tv_nsec = pause / 2 + (long)(time % (pause / 2))};
        SYSTEM(nanosleep, &wait, NULL);
    }
}

/* A classic lock has another owner than ours, so ours must be seen to stand in its way. */
int lock_check_effect(int fd)
{
    struct flock probe = {.l_type = F_WRLCK};
    return SYSTEM(fcntl, fd, F_GETLK, &probe) < 0 || probe.l_type != F_UNLCK ? 0 : ENOLCK;
}

int lock_check_name(int fd, const char *path, struct stat *status)
{
    struct stat named = {0};
    int error = file_status(fd, status);
    if (!error)
        error = file_name_status(path, &named);
    return error == ENOENT || (!error && !file_is_same(status, &named)) ? ESTALE : error;
}

int lock_file(int fd, const char *path, int64_t deadline, struct stat *status)
{
    int error = lock_acquire(fd, LOCK_WHOLE_FILE, deadline);
    if (!error)
        error = lock_check_effect(fd);
    return error ? error : lock_check_name(fd, path, status);
}

/* Closing alone would leave the lock with any child that was forked meanwhile. */
void lock_close(int fd)
{
    struct flock lock = {.l_type = F_UNLCK};
    SYSTEM(fcntl, fd, F_OFD_SETLK, &lock);
    file_close(fd);
}
