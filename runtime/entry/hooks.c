/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/entry/hooks.h"

#include <dlfcn.h>

#ifdef ARCTALLY_STATIC

void hooks_start(void)
{
}

bool hooks_are_exported(void)
{
    return true;
}

#else

#define NAME_HOOK(type, name, parameters) #name,
static const char names[HOOK_COUNT][16] = {HOOKED(NAME_HOOK)};

#ifdef ARCTALLY_SANITIZER
#define DECLARE_INTERCEPTOR(type, name, parameters) \
    hook_type_##name __interceptor_##name __attribute__((weak));
HOOKED(DECLARE_INTERCEPTOR)
#define INTERCEPTOR(type, name, parameters) __interceptor_##name,
static void *next[HOOK_COUNT] = {HOOKED(INTERCEPTOR)};
#else
static void *next[HOOK_COUNT];
#endif

void *hooks_next(enum hook hook)
{
    if (!next[hook])
        next[hook] = dlsym(RTLD_NEXT, names[hook]);
    return next[hook];
}

void hooks_start(void)
{
    for (enum hook hook = 0; hook < HOOK_COUNT; hook++)
        hooks_next(hook);
}

bool hooks_are_exported(void)
{
    return dlsym(RTLD_DEFAULT, "dlclose") == (void *)hook_dlclose;
}

#endif
