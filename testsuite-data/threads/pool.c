/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A library whose pool_run() has a function called on two threads. With -DEARLY its constructor
 * makes the threads, with -DC11 thrd_create does, and with -DTIMERS libc. With -DBY_HANDLE it asks
 * libc itself for pthread_create. */
#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <threads.h>
#include <time.h>

static void (*job)(void);

static void *work(void *unused)
{
    while (!__atomic_load_n(&job, __ATOMIC_SEQ_CST))
        sched_yield();
    job();
    return NULL;
}

/* A pointer in the data, beside the call through the PLT or the GOT. */
static __typeof__(pthread_create) *volatile create = pthread_create;

#ifdef EARLY
__attribute__((constructor))
#endif
static void
start(void)
{
    pthread_t thread;
#if defined C11
    for (int i = 0; i < 2; i++)
        thrd_create(&thread, (thrd_start_t)work, NULL);
#elif defined TIMERS
    struct sigevent event = {.sigev_notify = SIGEV_THREAD, .sigev_notify_function = (void *)work};
    timer_t timer;
    for (int i = 0; i < 2; i++) {
        timer_create(CLOCK_MONOTONIC, &event, &timer);
        timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 1}, NULL);
    }
#elif defined BY_HANDLE
    create = dlsym(dlopen("libc.so.6", RTLD_LAZY), "pthread_create");
    for (int i = 0; i < 2; i++)
        create(&thread, NULL, work, NULL);
#else
    pthread_create(&thread, NULL, work, NULL);
    create(&thread, NULL, work, NULL);
#endif
}

void pool_run(void (*function)(void))
{
#ifndef EARLY
    start();
#endif
    __atomic_store_n(&job, function, __ATOMIC_SEQ_CST);
}
