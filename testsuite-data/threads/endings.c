/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hot = 8000000, on threads that start each other, end in every way and count in destructors. */
#include <pthread.h>
#include <unistd.h>

#include "../cases/hot.h"

enum { SHARE = 1000000 };

static pthread_key_t key;

static void run_share(void *unused)
{
    run(SHARE);
}

static void *exit_early(void *unused)
{
    pthread_setspecific(key, &key);
    run(SHARE);
    pthread_exit(NULL);
}

static void *await_cancellation(void *unused)
{
    pthread_cleanup_push(run_share, NULL);
    run(SHARE);
    for (;;)
        pause();
    pthread_cleanup_pop(0);
}

static void *start_others(void *unused)
{
    pthread_t exiting, cancelled;
    pthread_create(&exiting, NULL, exit_early, NULL);
    pthread_create(&cancelled, NULL, await_cancellation, NULL);
    run(SHARE);
    pthread_cancel(cancelled);
    pthread_join(cancelled, NULL);
    pthread_join(exiting, NULL);
    return NULL;
}

/* The process ends with its last thread, whichever that is. */
int main(void)
{
    pthread_t thread;
    pthread_key_create(&key, run_share);
    pthread_create(&thread, NULL, start_others, NULL);
    pthread_create(&thread, NULL, exit_early, NULL);
    pthread_detach(thread);
    run(SHARE);
    pthread_exit(NULL);
}
