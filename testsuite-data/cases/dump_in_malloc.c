/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hot = 1000: a signal that interrupts malloc dumps (-DPROFILE_DUMP=function) and calls _exit(0);
 * argv[1] adds an idle thread. */
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/time.h>
#include <unistd.h>

#include "hot.h"

#ifdef PROFILE_DUMP
void PROFILE_DUMP(void);
#else
#define PROFILE_DUMP() ((void)0)
#endif

static void handler(int sig)
{
    (void)sig;
    PROFILE_DUMP();
    _exit(0);
}

static void *idle(void *arg)
{
    pause();
    return arg;
}

int main(int argc, char **argv)
{
    static void *volatile blocks[64];
    struct itimerval timer = {{0, 0}, {0, 3000}};
    (void)argv;
    if (argc > 1) { /* with a second thread, malloc takes its lock */
        pthread_t thread;
        sigset_t all, old;
        sigfillset(&all);
        pthread_sigmask(SIG_SETMASK, &all, &old);
        pthread_create(&thread, 0, idle, 0);
        pthread_sigmask(SIG_SETMASK, &old, 0);
    }
    run(1000);
    signal(SIGALRM, handler);
    setitimer(ITIMER_REAL, &timer, 0);
    for (unsigned i = 0;; i++) {
        free(blocks[i * 7 % 64]);
        blocks[i * 7 % 64] = malloc(2000 + i * 97 % 6000);
    }
}
