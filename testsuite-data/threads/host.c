/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hot = 8000000 in the library argv[1]: on two threads older than its loading, and two younger. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>

static pthread_barrier_t loaded;
static void *(*library_work)(void *);

static void *work(void *unused)
{
    pthread_barrier_wait(&loaded);
    return library_work(unused);
}

int main(int argc, char **argv)
{
    pthread_t threads[4];
    pthread_barrier_init(&loaded, NULL, 4);
    for (int i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, work, NULL);

    void *library = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        fprintf(stderr, "%s\n", dlerror());
        return 1;
    }
    library_work = (void *(*)(void *))dlsym(library, "library_work");
    for (int i = 2; i < 4; i++)
        pthread_create(&threads[i], NULL, work, NULL);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
    return 0;
}
