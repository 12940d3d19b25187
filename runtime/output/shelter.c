/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/output/shelter.h"

#include "base/pages.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* ThreadSanitizer takes any call of `clone` for a fork, and does not know its other name. */
#ifdef __GLIBC__
extern __typeof__(clone) __clone;
#define clone __clone
#endif

enum { STACK_SIZE = 256 << 10, DESCRIPTORS_FREED = 8 };

struct errand {
    int (*job)(void *context);
    void *context;
    int result;
};

/* Its descriptors and limits are copies, so the program sees none of this. */
static int helper_main(void *argument)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
    for (int fd = 0; fd < DESCRIPTORS_FREED; fd++)
        if (fd != STDERR_FILENO)
            syscall(SYS_close, fd);
    struct errand *errand = argument;
    errand->result = errand->job(errand->context);
    return 0;
}

/* The helper sends no SIGCHLD, and a plain wait does not see it. */
static void run_in_helper(struct errand *errand)
{
    char *stack = pages_get(STACK_SIZE);
    if (!stack)
        return;
    int pid = clone(helper_main, stack + STACK_SIZE, CLONE_VM | CLONE_VFORK | CLONE_FS, errand);
    if (pid > 0)
        syscall(SYS_wait4, pid, NULL, __WALL, NULL);
    pages_put(stack, STACK_SIZE);
}

static bool is_size_signal_pending(void)
{
    sigset_t pending;
    return sigpending(&pending) == 0 && sigismember(&pending, SIGXFSZ);
}

static void take_size_signal(void)
{
    sigset_t wanted;
    sigemptyset(&wanted);
    sigaddset(&wanted, SIGXFSZ);
    sigtimedwait(&wanted, NULL, &(struct timespec){0});
}

int shelter_run(int (*job)(void *context), void *context)
{
    bool was_pending = is_size_signal_pending();
    struct errand errand = {job, context, job(context)};
    if (errand.result == EMFILE)
        run_in_helper(&errand);
    if (!was_pending && is_size_signal_pending())
        take_size_signal();
    return errand.result;
}
