/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/entry/hooks.h"

#include "runtime/os/loaded.h"

#ifdef ARCTALLY_STATIC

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
        next[hook] = loaded_find_next(names[hook]);
    return next[hook];
}

bool hooks_are_exported(void)
{
    return loaded_find_export("dlclose") == (void *)hook_dlclose;
}

#endif
