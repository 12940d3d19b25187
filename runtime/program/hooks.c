/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/program/hooks.h"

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
static void *next[HOOK_COUNT];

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
