/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hot = 2000, on the threads of ./pool.so, which is loaded as the argument says. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

#include "unseen.h"

#ifdef OWN_PTHREAD_CREATE
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*function)(void *),
                   void *argument)
{
    __typeof__(pthread_create) *next = dlsym(RTLD_NEXT, "pthread_create");
    return next(thread, attributes, function, argument);
}
#endif

static void *load(const char *way)
{
#ifdef __GLIBC__
    if (!strcmp(way, "deepbind"))
        return dlopen("./pool.so", RTLD_NOW | RTLD_DEEPBIND);
    if (!strcmp(way, "lazy_deepbind"))
        return dlopen("./pool.so", RTLD_LAZY | RTLD_DEEPBIND);
    if (!strcmp(way, "dlmopen_again")) /* Each libc takes thunks, which must come back. */
        for (int i = 0; i < 50; i++)
            dlclose(dlmopen(LM_ID_NEWLM, "libm.so.6", RTLD_LAZY));
    if (!strncmp(way, "dlmopen", 7))
        return dlmopen(LM_ID_NEWLM, "./pool.so", RTLD_LAZY);
#endif
    return dlopen("./pool.so", RTLD_LAZY);
}

int main(int argc, char **argv)
{
    void *pool = load(argv[1]);
    if (!pool) {
        puts(dlerror());
        return 2;
    }
    ((void (*)(void (*)(void)))dlsym(pool, "pool_run"))(job);
    return finish();
}
