/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Usage: throng THREADS LIBRARIES [kill]. All threads are alive together, and each calls `idle`
 * once in each of ./library0.so and so on. Prints the number of the process's mappings at that
 * moment. */
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_LIBRARIES = 100, STACK_SIZE = 1 << 16 };

static int (*functions[MOST_LIBRARIES])(int);
static pthread_barrier_t all_counted, may_end;

static void *work(void *unused)
{
    for (int i = 0; i < MOST_LIBRARIES && functions[i]; i++)
        functions[i](i);
    pthread_barrier_wait(&all_counted);
    pthread_barrier_wait(&may_end);
    return unused;
}

static int count_mappings(void)
{
    int lines = 0;
    FILE *maps = fopen("/proc/self/maps", "r");
    for (int byte; maps && (byte = getc(maps)) != EOF;)
        lines += byte == '\n';
    return lines;
}

int main(int argc, char **argv)
{
    unsigned count = (unsigned)atoi(argv[1]);
    for (int i = 0; i < atoi(argv[2]); i++) {
        char name[32];
        snprintf(name, sizeof name, "./library%d.so", i);
        void *library = dlopen(name, RTLD_NOW);
        if (!library || !(functions[i] = (int (*)(int))dlsym(library, "idle")))
            return 1;
    }
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, STACK_SIZE);
    pthread_barrier_init(&all_counted, NULL, count + 1);
    pthread_barrier_init(&may_end, NULL, count + 1);
    pthread_t *threads = calloc(count, sizeof *threads);
    for (unsigned i = 0; i < count; i++)
        if (pthread_create(&threads[i], &small, work, NULL) != 0)
            exit(2);
    pthread_barrier_wait(&all_counted);
    printf("%d\n", count_mappings());
    fflush(stdout);
    if (argc > 3)
        raise(SIGKILL);
    pthread_barrier_wait(&may_end);
    for (unsigned i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    free(threads);
    return 0;
}
