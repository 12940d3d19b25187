/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hot = 2000000 x argv[1] threads (default 4, so 8000000), all joined. */
#include <pthread.h>
#include <stdlib.h>

#include "hot.h"

static pthread_barrier_t start;

static void *work(void *arg)
{
    pthread_barrier_wait(&start);
    run(2000000);
    return arg;
}

int main(int argc, char **argv)
{
    pthread_t threads[64];
    int n = argc > 1 ? atoi(argv[1]) : 4;
    if (n < 1 || n > 64)
        return 2;
    pthread_barrier_init(&start, 0, n);
    for (int i = 0; i < n; i++)
        pthread_create(&threads[i], 0, work, 0);
    for (int i = 0; i < n; i++)
        pthread_join(threads[i], 0);
    return 0;
}
