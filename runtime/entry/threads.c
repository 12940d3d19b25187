/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/entry/threads.h"

#include "base/pages.h"
#include "runtime/entry/hooks.h"
#include "runtime/entry/stacks.h"
#include "runtime/life/module.h"

/* Both since glibc 2.32. A weak reference takes nothing from a static libc. */
extern char __libc_single_threaded __attribute__((weak));
#if GLIBC_MINOR < 32
int pthread_attr_getsigmask_np(const pthread_attr_t *, sigset_t *) __attribute__((weak));
#endif

static int (*const get_mask)(const pthread_attr_t *, sigset_t *) = pthread_attr_getsigmask_np;

/* What a new thread is to do. These do not come from malloc, which may be the program's. */
struct launch {
    bool taken;
    void *(*function)(void *); /* A C11 thread's returns an int. */
    void *argument;
    uint64_t unblock, creator_mask;
};

enum { LAUNCHES = 100 };

static struct launches {
    struct launches *next;
    struct launch each[LAUNCHES];
} first_launches;

static bool hook_has_run;

static struct launch *take_launch(void)
{
    for (struct launches *some = &first_launches; some;) {
        for (struct launch *launch = some->each; launch < some->each + LAUNCHES; launch++)
            if (!__atomic_test_and_set(&launch->taken, __ATOMIC_ACQUIRE))
                return launch;
        if (!__atomic_load_n(&some->next, __ATOMIC_ACQUIRE)) {
            struct launches *none = NULL, *more = pages_get(sizeof *more);
            if (more && !__atomic_compare_exchange_n(&some->next, &none, more, false,
                                                     __ATOMIC_RELEASE, __ATOMIC_ACQUIRE))
                pages_put(more, sizeof *more);
        }
        some = __atomic_load_n(&some->next, __ATOMIC_ACQUIRE);
    }
    return NULL;
}

/* The thread inherits a mask that blocks signals, since until it has a shard a handler would count
 * in its creator's. libc's own signals are left to libc. */
static struct launch *prepare(const pthread_attr_t *attributes, void *function, void *argument)
{
    struct launch *launch = this_module.member.registry ? take_launch() : NULL;
    if (!launch)
        return NULL;
    hook_has_run = true;
    launch->function = function;
    launch->argument = argument;

    sigset_t set;
    launch->creator_mask = machine_mask_signals(SIG_BLOCK, ~machine_signals_of_libc());
    launch->unblock = ~machine_signals_of_libc() & ~launch->creator_mask;
    if (attributes && get_mask && get_mask(attributes, &set) == 0)
        launch->unblock = 0;
    return launch;
}

static struct launch begin_thread(struct launch *shared)
{
    struct launch launch = *shared;
    __atomic_clear(&shared->taken, __ATOMIC_RELEASE);
    stacks_equip_thread(shard_attach(own_shards));
    machine_mask_signals(SIG_UNBLOCK, launch.unblock);
    return launch;
}

static void *run_thread(void *argument)
{
    struct launch launch = begin_thread(argument);
    return launch.function(launch.argument);
}

/* `launch` is no longer ours if the thread was made. */
static int conclude(int error, struct launch *launch, uint64_t unblock)
{
    if (error)
        __atomic_clear(&launch->taken, __ATOMIC_RELEASE);
    machine_mask_signals(SIG_UNBLOCK, unblock);
    return error;
}

int hook_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                        void *(*function)(void *), void *argument)
{
    struct launch *launch = prepare(attributes, function, argument);
    if (!launch)
        return NEXT(pthread_create)(thread, attributes, function, argument);
    uint64_t unblock = ~launch->creator_mask;
    return conclude(NEXT(pthread_create)(thread, attributes, run_thread, launch), launch, unblock);
}

#if !defined(__GLIBC__) || GLIBC_MINOR >= 28
static int run_c11_thread(void *argument)
{
    struct launch launch = begin_thread(argument);
    return ((int (*)(void *))(void *)launch.function)(launch.argument);
}

int hook_thrd_create(pthread_t *thread, int (*function)(void *), void *argument)
{
    struct launch *launch = prepare(NULL, function, argument);
    if (!launch)
        return NEXT(thrd_create)(thread, function, argument);
    uint64_t unblock = ~launch->creator_mask;
    return conclude(NEXT(thrd_create)(thread, run_c11_thread, launch), launch, unblock);
}
#endif

void threads_check_hook(void)
{
    bool threaded = &__libc_single_threaded && !__libc_single_threaded;
    if (threaded && !hook_has_run && !hooks_are_exported())
        log_warning(0, "threads that libraries made may have lost counts, since the executable "
                       "hides pthread_create; link it without --exclude-libs and with no version "
                       "script that makes every symbol local, or use --addressing=tls");
}
