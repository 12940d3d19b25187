/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* How an executable comes between the whole process and libc.
 *
 * hook_NAME is linked as NAME, which the dynamic linker then prefers for every module; or, in a
 * static link, as the target of --wrap=NAME. It is weak, so a program's own definition wins.
 * NEXT(NAME) is what would have been called: libc's function, a sanitizer's or a preloaded one.
 * It is async-signal-safe. Hooks may run before the runtime has started.
 *
 * A sanitizer that is linked statically has weak hooks too, and they come first in the link. The
 * variant for such links has strong ones, and calls the sanitizer's by their other names. */
#ifndef ARCTALLY_RUNTIME_ENTRY_HOOKS_H
#define ARCTALLY_RUNTIME_ENTRY_HOOKS_H

#include "runtime/entry/hooked.h"
#include "runtime/os/thunks.h"

#include <aio.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/types.h>

#ifdef ARCTALLY_STATIC
#define HOOK_SYMBOL(name) "__wrap_" #name
#define DECLARE_NEXT(type, name, parameters) type __real_##name parameters;
HOOKED(DECLARE_NEXT)
#define NEXT(name) __real_##name
#else
#define HOOK_SYMBOL(name) #name
#define NUMBER_HOOK(type, name, parameters) HOOK_##name,
enum hook { HOOKED(NUMBER_HOOK) HOOK_COUNT };
void *hooks_next(enum hook hook);
#define NEXT(name) ((hook_type_##name *)hooks_next(HOOK_##name))
#endif

#ifdef ARCTALLY_SANITIZER
#define HOOK_BINDING
#else
#define HOOK_BINDING weak,
#endif

#define DECLARE_HOOK(type, name, parameters)                \
    typedef type hook_type_##name parameters;               \
    hook_type_##name hook_##name __asm__(HOOK_SYMBOL(name)) \
        __attribute__((HOOK_BINDING visibility("default")));
HOOKED(DECLARE_HOOK)

/* via_NAME does a hook's work, and calls TARGET(NAME, next) in place of NEXT(NAME). */
#define WITH_TARGET(...) (__VA_ARGS__, thunk_target next)
#define DECLARE_VIA(type, name, parameters)   \
    typedef type hook_type_##name parameters; \
    type via_##name WITH_TARGET parameters;
HOOKED_VIA(DECLARE_VIA)
#define TARGET(name, next) ((hook_type_##name *)(next)[0])

/* Defines such a hook. The last arguments are the names of its parameters. */
#define HOOK_VIA(type, name, parameters, ...)                     \
    type hook_##name parameters                                   \
    {                                                             \
        return via_##name(__VA_ARGS__, THUNK_TARGET(NEXT(name))); \
    }

/* Whether other modules' calls reach us. A version script or --exclude-libs can prevent it. */
bool hooks_are_exported(void);

#endif
