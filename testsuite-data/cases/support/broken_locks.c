/* SPDX-License-Identifier: GPL-3.0-or-later */
/* LD_PRELOAD mock; fcntl locks fail with ENOLCK if MOCK_ENOLCK is set, else succeed without
 * excluding. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

int fcntl(int fd, int cmd, ...)
{
    va_list ap;
    va_start(ap, cmd);
    void *arg = va_arg(ap, void *);
    va_end(ap);
    if (cmd != F_SETLK && cmd != F_SETLKW && cmd != F_OFD_SETLK && cmd != F_OFD_SETLKW)
        return (int)syscall(SYS_fcntl, fd, cmd, arg);
    if (!getenv("MOCK_ENOLCK"))
        return 0;
    errno = ENOLCK;
    return -1;
}

int fcntl64(int fd, int cmd, ...) __attribute__((alias("fcntl")));
