/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Ends in mid-function, or counts after its exit, in the way that its argument names. */
#define _GNU_SOURCE
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile int sink, *volatile nowhere;

static void leave(int number)
{
    _exit(number != SIGSEGV);
}

/* exit flushes streams after its last handler. */
static ssize_t write_late(void *cookie, const char *bytes, size_t size)
{
    (void)cookie, (void)bytes, (void)size;
    _exit(0);
}

int main(int argc, char **argv)
{
    static const char *const paths[] = {"/", "/bin/true"};
    const char *way = argv[argc - 1];
    signal(SIGSEGV, leave);
    if (strcmp(way, "late") == 0) {
        if (fork())
            wait(NULL);
        fputs("late", fopencookie(NULL, "w", (cookie_io_functions_t){.write = write_late}));
    }
    if (strcmp(way, "exec") == 0)
        execl(paths[1], "true", (char *)NULL);
    for (int i = 0; i < 2 && strcmp(way, "search") == 0; i++)
        execl(paths[i], "true", (char *)NULL);
    if (strcmp(way, "handler") == 0)
        *nowhere = 1;
    if (argc == 8)
        sink++;
    if (argc == 9)
        sink--;
    return 0;
}
