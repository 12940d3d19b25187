/* SPDX-License-Identifier: GPL-3.0-or-later */
/* main() for a workload: runs work() once, or once in each of argv[1] threads. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

/* The text that some workloads read. */
#ifndef INPUT
#define INPUT "/usr/share/duktape/duktape.c"
#endif

enum { MAX_THREADS = 64 };

static long work(void);

static void *work_into(void *result)
{
    *(long *)result = work();
    return NULL;
}

int main(int argc, char **argv)
{
    pthread_t threads[MAX_THREADS];
    long results[MAX_THREADS];
    int count = argc > 1 ? atoi(argv[1]) : 1;

    if (count < 1 || count > MAX_THREADS)
        return 2;
    if (count == 1) {
        work_into(results);
    } else {
        for (int i = 0; i < count; i++)
            pthread_create(&threads[i], NULL, work_into, &results[i]);
        for (int i = 0; i < count; i++)
            pthread_join(threads[i], NULL);
    }
    printf("%ld\n", results[0]);
    return 0;
}
