/* SPDX-License-Identifier: GPL-3.0-or-later */
/* LD_PRELOAD mock of a poor file system. With MOCK_SHORT=N, reads and writes move at most N bytes.
 * With MOCK_NO_MAP, files cannot be mapped for writing. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The runtime starts before libc has set `environ`. */
static const char *setting(const char *prefix)
{
    static char text[1 << 16];
    static ssize_t size;
    if (!size) {
        int fd = open("/proc/self/environ", O_RDONLY);
        size = read(fd, text, sizeof text - 1);
        close(fd);
    }
    for (const char *entry = text; entry < text + size; entry += strlen(entry) + 1)
        if (strncmp(entry, prefix, strlen(prefix)) == 0)
            return entry + strlen(prefix);
    return NULL;
}

static size_t shortened(size_t size)
{
    const char *text = setting("MOCK_SHORT=");
    size_t most = text ? strtoul(text, NULL, 10) : size;
    return size < most ? size : most;
}

ssize_t pwrite(int fd, const void *bytes, size_t size, off_t offset)
{
    return syscall(SYS_pwrite64, fd, bytes, shortened(size), offset);
}

ssize_t pread(int fd, void *bytes, size_t size, off_t offset)
{
    return syscall(SYS_pread64, fd, bytes, shortened(size), offset);
}

void *mmap(void *address, size_t size, int protection, int flags, int fd, off_t offset)
{
    if (flags & MAP_SHARED && setting("MOCK_NO_MAP=")) {
        errno = ENODEV;
        return MAP_FAILED;
    }
    return (void *)syscall(SYS_mmap, address, size, protection, flags, fd, offset);
}
