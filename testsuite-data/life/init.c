/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What differs for pid 1, which the kernel shields from every signal that has no handler. */
#include "scenario.h"

#include <time.h>

static void play_signals_are_ignored(void)
{
    printf("pid %d\n", (int)getpid());
    signal(SIGINT, SIG_DFL);
    raise(SIGINT);
    raise(SIGTERM);
    kill(getpid(), SIGSEGV);
    run(100);
}

static void play_sleep_is_not_interrupted(void)
{
    pid_t child = fork();
    if (child == 0) {
        usleep(10000);
        _exit(kill(1, SIGTERM));
    }
    printf("%d\n", nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL));
    await_child(child);
}

static void play_child_is_terminated(void)
{
    pid_t child = fork();
    run(10);
    if (child == 0)
        raise(SIGTERM);
    await_child(child);
}

static void play_fault(void)
{
    fault();
}

static void play_abort(void)
{
    abort();
}

SCENARIOS(SCENARIO(signals_are_ignored, 1100), SCENARIO(sleep_is_not_interrupted, 1000),
          SCENARIO(child_is_terminated, 1020), SCENARIO(fault, 1000), SCENARIO(abort, 1000))
