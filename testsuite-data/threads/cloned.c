/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hot = 2000, on two children of clone that share this memory, of the kind that the argument names.
 */
#define _GNU_SOURCE
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "unseen.h"

enum { STACK = 1 << 16, STATUS = 5 };

void one(void)
{
}
void other(void)
{
}
static void (*volatile const targets[])(void) = {one, other};

static int child(void *argument)
{
    for (int i = 0; i < 100; i++)
        targets[i % 4 == 0]();
    job();
    return argument == targets ? STATUS : 0;
}

/* A child of the system call "returns" to what lies on its stack. */
static __attribute__((force_align_arg_pointer)) void raw_child(void)
{
    child(NULL);
    syscall(SYS_exit, 0);
}

static long start(const char *kind, int flags, void **top, void *thread_pointer)
{
    if (!strstr(kind, "raw"))
        return clone(child, top, flags, (void *)targets, NULL, thread_pointer, NULL);
    top[-2] = raw_child;
    return syscall(SYS_clone, flags, top - 2, NULL, NULL, thread_pointer);
}

/* The least that the ABI asks of thread-local storage. */
static void *new_thread_pointer(void)
{
    void **block = calloc(2, STACK), **pointer = block + STACK / sizeof *block;
    return *pointer = pointer;
}

int main(int argc, char **argv)
{
    int flags = CLONE_VM, status;
    flags |= strstr(argv[1], "thread") ? CLONE_THREAD | CLONE_SIGHAND : SIGCHLD;
    flags |= strstr(argv[1], "tls") ? CLONE_SETTLS : 0;
    for (int i = 0; i < 2; i++) {
        char *stack = malloc(STACK);
        if (start(argv[1], flags, (void **)(stack + STACK), new_thread_pointer()) < 0)
            return 2;
    }
    while (!(flags & CLONE_THREAD) && wait(&status) > 0)
        if (!WIFEXITED(status) || WEXITSTATUS(status) != STATUS)
            return 3;
    return finish();
}
