/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/os/limits.h"

#include "base/system.h"
#include "runtime/os/machine.h"

#include <sched.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { DESCRIPTORS_FREED = 8 };

struct errand {
    int (*job)(void *context);
    void *context;
    int result;
};

/* Its descriptors and limits are copies, so the program sees none of this. */
__attribute__((noinline, noreturn)) static void helper_main(struct errand *errand)
{
    struct rlimit limit = {0};
    if (SYSTEM(prlimit64, 0, RLIMIT_NOFILE, NULL, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        SYSTEM(prlimit64, 0, RLIMIT_NOFILE, &limit, NULL);
    }
    for (int fd = 0; fd < DESCRIPTORS_FREED; fd++)
        if (fd != STDERR_FILENO)
            SYSTEM(close, fd);
    errand->result = errand->job(errand->context);
    for (;;)
        SYSTEM(exit, 0);
}

/* As after vfork, the helper runs on our stack while we wait, so it needs no new memory. It sends
 * no SIGCHLD, and a plain wait does not see it. */
__attribute__((noinline)) static void run_in_helper(struct errand *errand)
{
    long pid = SYSTEM(clone, CLONE_VM | CLONE_VFORK | CLONE_FS, NULL, NULL, NULL, NULL);
    if (pid == 0)
        helper_main(errand);
    if (pid > 0)
        SYSTEM(wait4, pid, NULL, __WALL, NULL);
}

uint64_t file_size_limit(void)
{
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    SYSTEM(prlimit64, 0, RLIMIT_FSIZE, NULL, &limit);
    return limit.rlim_cur;
}

static bool is_size_signal_pending(void)
{
    uint64_t pending = 0;
    SYSTEM(rt_sigpending, &pending, sizeof pending);
    return pending & signal_bit(SIGXFSZ);
}

int run_despite_limits(int (*job)(void *context), void *context)
{
    bool was_pending = is_size_signal_pending();
    struct errand errand = {job, context, job(context)};
    if (errand.result == EMFILE)
        run_in_helper(&errand);
    if (!was_pending && is_size_signal_pending()) {
        uint64_t wanted = signal_bit(SIGXFSZ);
        SYSTEM(rt_sigtimedwait, &wanted, NULL, &(struct timespec){0}, sizeof wanted);
    }
    return errand.result;
}
