/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/parallel.h"

#include "cli/memory.h"

#include <pthread.h>
#include <stdlib.h>

void run_in_parallel(void *(*work)(void *item), void *items, size_t count, size_t item_size)
{
    char *first = items;
    pthread_t *threads = xcalloc(count, sizeof(pthread_t));
    size_t started = 1;
    while (started < count &&
           pthread_create(&threads[started], NULL, work, first + started * item_size) == 0)
        started++;
    work(first);
    for (size_t i = 1; i < count; i++) {
        if (i < started)
            pthread_join(threads[i], NULL);
        else
            work(first + i * item_size);
    }
    free(threads);
}
