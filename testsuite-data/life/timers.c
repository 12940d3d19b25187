/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hot = 8000000, on threads that libc makes by itself, where no hook sees them. */
#include <semaphore.h>
#include <signal.h>
#include <time.h>

#include "../cases/hot.h"

enum { TIMERS = 4 };

static sem_t finished;

static void expire(union sigval unused)
{
    (void)unused;
    run(2000000);
    sem_post(&finished);
}

int main(void)
{
    struct sigevent event = {.sigev_notify = SIGEV_THREAD, .sigev_notify_function = expire};
    sem_init(&finished, 0, 0);
    for (int i = 0; i < TIMERS; i++) {
        timer_t timer;
        if (timer_create(CLOCK_MONOTONIC, &event, &timer) != 0)
            return 1;
        timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 1000000}, NULL);
    }
    for (int i = 0; i < TIMERS; i++)
        sem_wait(&finished);
    return 0;
}
