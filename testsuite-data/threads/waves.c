/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Usage: waves WAVES THREADS. In each wave, THREADS threads are alive together and call hot once.
 * Prints the process's peak of resident memory and of address space, in KB.
 */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "../cases/hot.h"

enum { MAX_THREADS = 256, STACK_SIZE = 1 << 18 };

static pthread_barrier_t all_alive;

static void *work(void *unused)
{
    run(1);
    pthread_barrier_wait(&all_alive);
    return unused;
}

static void print_memory(void)
{
    FILE *status = fopen("/proc/self/status", "r");
    long resident = 0, mapped = 0;
    for (char line[256]; fgets(line, sizeof line, status);) {
        sscanf(line, "VmHWM: %ld", &resident);
        sscanf(line, "VmPeak: %ld", &mapped);
    }
    printf("%ld %ld\n", resident, mapped);
}

int main(int argc, char **argv)
{
    if (argc != 3 || atoi(argv[2]) > MAX_THREADS)
        return 2;
    int waves = atoi(argv[1]), count = atoi(argv[2]);
    pthread_t threads[MAX_THREADS];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    pthread_barrier_init(&all_alive, NULL, count);
    while (waves-- > 0) {
        for (int i = 0; i < count; i++)
            pthread_create(&threads[i], &attributes, work, NULL);
        for (int i = 0; i < count; i++)
            pthread_join(threads[i], NULL);
    }
    print_memory();
    return 0;
}
