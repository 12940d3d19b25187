/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Loads and unloads a library 300 times, while a thread flushes from within dl_iterate_phdr. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

void __gcov_dump(void);

static atomic_bool is_done;

static int flush(struct dl_phdr_info *module, size_t size, void *unused)
{
    (void)module, (void)size, (void)unused;
    __gcov_dump();
    return 1;
}

static void *walk(void *unused)
{
    while (!is_done) {
        dl_iterate_phdr(flush, NULL);
        sched_yield();
    }
    return unused;
}

int main(int argc, char **argv)
{
    pthread_t walker;
    if (argc != 2 || pthread_create(&walker, NULL, walk, NULL))
        return 2;
    for (int i = 0; i < 300; i++) {
        void *library = dlopen(argv[1], RTLD_NOW);
        if (!library || dlclose(library))
            return 1;
    }
    is_done = 1;
    return pthread_join(walker, NULL);
}
