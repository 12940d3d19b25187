/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/process/process.h"

#include "runtime/process/log.h"
#include "runtime/process/machine.h"
#include "runtime/process/registry.h"

#include <errno.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

struct ending {
    enum output_cause cause;
    int detail;
};

bool process_is_own(void)
{
    return member.registry && member.registry->pid == getpid();
}

/* Without us the signal would have ended the process by now, so this thread must not overtake it
 * with an exit or an exec. The wait is bounded, since a debugger may discard the signal. */
static void await_death(struct registry *registry)
{
    struct timespec patience = {.tv_sec = 5};
    uintptr_t dying = __atomic_load_n(&registry->dying_thread, __ATOMIC_SEQ_CST);
    if (dying && dying != (uintptr_t)pthread_self())
        while (syscall(SYS_nanosleep, &patience, &patience) != 0 && errno == EINTR)
            continue;
}

static void await_death_once_flushed(struct registry *registry)
{
    if (registry->flushed_for_signal) {
        await_death(registry);
        registry->flushed_for_signal = false;
        __atomic_store_n(&registry->dying_thread, 0, __ATOMIC_SEQ_CST);
    }
}

/* A handler's stack may be too small for a flush, and so may a thread's. */
static void run_locked(void (*work)(void *), void *argument, bool change_stack)
{
    struct registry *registry = member.registry;
    int saved_errno = errno;
    if (process_is_own() && lock_take(&registry->lock)) {
        int cancellation;
        pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
        await_death_once_flushed(registry);
        if (change_stack)
            machine_call_on_stack(argument, work, registry->stack + sizeof registry->stack);
        else
            work(argument);
        lock_release(&registry->lock);
        pthread_setcancelstate(cancellation, NULL);
    }
    errno = saved_errno;
}

void process_exclusively(void (*work)(void *), void *argument)
{
    run_locked(work, argument, false);
}

static void flush_members(void *argument)
{
    const struct ending *ending = argument;
    for (struct member *each = member.registry->members; each; each = each->next)
        each->flush(ending->cause, ending->detail);
    member.registry->flushed_for_signal = ending->cause == OUTPUT_SIGNAL;
}

void process_flush(enum output_cause cause, int detail)
{
    if (!process_is_own())
        return;
    struct registry *registry = member.registry;
    uintptr_t none = 0;
    if (cause == OUTPUT_SIGNAL)
        __atomic_compare_exchange_n(&registry->dying_thread, &none, (uintptr_t)pthread_self(),
                                    false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
    run_locked(flush_members, &(struct ending){cause, detail}, true);
    if (cause != OUTPUT_REQUEST) {
        int saved_errno = errno;
        await_death(registry);
        errno = saved_errno;
    }
}

int process_exit(int status)
{
    process_flush(OUTPUT_EXIT, status < 0 ? status : status & 0xff);
    return log_demands_failure() && process_is_own() ? 1 : status;
}

static void resume_members(void *unused)
{
    (void)unused;
    for (struct member *each = member.registry->members; each; each = each->next)
        each->resume();
}

void process_resume(void)
{
    run_locked(resume_members, NULL, true);
}

static void reset_members(void *unused)
{
    (void)unused;
    for (struct member *each = member.registry->members; each; each = each->next)
        each->reset();
}

void process_reset(void)
{
    run_locked(reset_members, NULL, true);
}

static void restart_members(void *unused)
{
    (void)unused;
    for (struct member *each = member.registry->members; each; each = each->next)
        each->after_fork();
}

/* The lock is not taken before a fork: fork goes on to wait for malloc's locks, whose holder may be
 * in a signal handler that waits for ours. */
void process_after_fork(void)
{
    struct registry *registry = member.registry;
    pid_t pid = getpid();
    if (!registry || (registry->pid == pid && pid != 1)) /* The child of a pid 1 may be another. */
        return;

    /* A handler that flushed now would write the parent's counts. */
    uint64_t mask = machine_mask_signals(SIG_SETMASK, UINT64_MAX);
    registry->lock = (struct lock){0};
    registry->dying_thread = 0;
    registry->flushed_for_signal = false;
    registry->failed = false;
    registry->pid = pid;
    run_locked(restart_members, NULL, true);
    machine_mask_signals(SIG_SETMASK, mask);
}
