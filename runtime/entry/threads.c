/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/entry/threads.h"

#include "base/pages.h"
#include "runtime/entry/hooks.h"
#include "runtime/entry/stacks.h"
#include "runtime/life/module.h"

/* Since glibc 2.32. A weak reference takes nothing from a static libc. */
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
    launch->function = function;
    launch->argument = argument;

    sigset_t set;
    launch->creator_mask = machine_mask_signals(SIG_BLOCK, ~machine_signals_of_libc());
    launch->unblock = ~machine_signals_of_libc() & ~launch->creator_mask;
    if (attributes && get_mask && get_mask(attributes, &set) == 0)
        launch->unblock = 0;
    return launch;
}

void threads_adopt(void)
{
    stacks_equip_thread(shard_attach(own_shards));
}

static struct launch begin_thread(struct launch *shared)
{
    struct launch launch = *shared;
    __atomic_clear(&shared->taken, __ATOMIC_RELEASE);
    threads_adopt();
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

int via_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                       void *(*function)(void *), void *argument, thunk_target next)
{
    hook_type_pthread_create *create = TARGET(pthread_create, next);
    struct launch *launch = prepare(attributes, function, argument);
    if (!launch)
        return create(thread, attributes, function, argument);
    uint64_t unblock = ~launch->creator_mask;
    return conclude(create(thread, attributes, run_thread, launch), launch, unblock);
}

int own_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                       void *(*function)(void *), void *argument)
{
    return via_pthread_create(thread, attributes, function, argument,
                              THUNK_TARGET(NEXT(pthread_create)));
}

hook_type_pthread_create hook_pthread_create __attribute__((alias("own_pthread_create")));

#if defined ARCTALLY_STATIC && GLIBC_MINOR >= 34
/* libc's name for its own use. thrd_create comes here too, with -1 for the attributes. */
int hook___pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*function)(void *), void *argument)
{
    if ((intptr_t)attributes == -1)
        return NEXT(__pthread_create)(thread, attributes, function, argument);
    return via_pthread_create(thread, attributes, function, argument,
                              THUNK_TARGET(NEXT(__pthread_create)));
}
#endif

#if !defined(__GLIBC__) || GLIBC_MINOR >= 28
static int run_c11_thread(void *argument)
{
    struct launch launch = begin_thread(argument);
    return ((int (*)(void *))(void *)launch.function)(launch.argument);
}

int via_thrd_create(pthread_t *thread, int (*function)(void *), void *argument, thunk_target next)
{
    hook_type_thrd_create *create = TARGET(thrd_create, next);
    struct launch *launch = prepare(NULL, function, argument);
    if (!launch)
        return create(thread, function, argument);
    uint64_t unblock = ~launch->creator_mask;
    return conclude(create(thread, run_c11_thread, launch), launch, unblock);
}

HOOK_VIA(int, thrd_create, (pthread_t * a, int (*b)(void *), void *c), a, b, c)
#endif
