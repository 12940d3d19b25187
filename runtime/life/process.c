/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/life/process.h"

#include "base/system.h"
#include "runtime/life/module.h"

#include <time.h>

static const struct member *oldest_member(void)
{
    return this_module.member.registry->members;
}

bool process_is_own(void)
{
    return this_module.member.registry && this_module.member.registry->pid == SYSTEM(getpid);
}

bool process_is_hooked(void)
{
    return this_module.member.registry && this_module.member.registry->is_hooked;
}

/* Without us the signal would have ended the process by now, so this thread must not overtake it
 * with an exit or an exec. The wait is bounded, since a debugger may discard the signal. */
static void await_death(const struct registry *registry)
{
    struct timespec patience = {.tv_sec = 5};
    uintptr_t dying = __atomic_load_n(&registry->dying_thread, __ATOMIC_SEQ_CST);
    if (dying && dying != thread_pointer())
        SYSTEM_RETRY(nanosleep, &patience, &patience);
}

/* A handler's stack may be too small for a flush, and so may a thread's. */
void process_exclusively(void (*work)(void *), void *argument)
{
    struct registry *registry = this_module.member.registry;
    if (!process_is_own() || !lock_take_in_turn(&registry->lock))
        return;
    if (process_state_is_dying(registry->state)) {
        await_death(registry);
        registry_advance(registry, PROCESS_SURVIVED);
        __atomic_store_n(&registry->dying_thread, 0, __ATOMIC_SEQ_CST);
    }
    machine_call_on_stack(argument, work, registry->stack + sizeof registry->stack);
    lock_release(&registry->lock);
}

static void start_module(void *unused)
{
    (void)unused;
    module_start();
}

/* A child that no hook has seen never flushes, so a library that it loads leaves a leftover. */
void process_join(void)
{
    if (process_is_own())
        process_exclusively(start_module, NULL);
    else
        module_start();
}

static void flush_members(void *argument)
{
    struct registry *registry = this_module.member.registry;
    struct flush_cause *cause = argument;
    *cause = registry_flush_cause(registry, cause->ending, cause->detail);
    for (const struct member *each = oldest_member(); each; each = each->next)
        each->calls->flush(cause);
    if (cause->ending == ENDING_SIGNAL)
        registry_advance(registry, PROCESS_FLUSHED_FOR_SIGNAL);
}

void process_flush(enum ending ending, int detail)
{
    if (!process_is_own())
        return;
    struct registry *registry = this_module.member.registry;
    uintptr_t none = 0;
    if (ending == ENDING_SIGNAL)
        __atomic_compare_exchange_n(&registry->dying_thread, &none, thread_pointer(), false,
                                    __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
    process_exclusively(flush_members, &(struct flush_cause){.ending = ending, .detail = detail});
    if (ending != ENDING_FLUSH)
        await_death(registry);
}

int process_exit(int status)
{
    process_flush(ENDING_EXIT, status < 0 ? status : status & 0xff);
    return log_demands_failure() && process_is_own() ? 1 : status;
}

static void resume_members(void *unused)
{
    (void)unused;
    for (const struct member *each = oldest_member(); each; each = each->next)
        each->calls->resume();
}

void process_resume(void)
{
    process_exclusively(resume_members, NULL);
}

static void reset_members(void *unused)
{
    (void)unused;
    for (const struct member *each = oldest_member(); each; each = each->next)
        each->calls->reset();
}

void process_reset(void)
{
    process_exclusively(reset_members, NULL);
}

static void restart_members(void *lock_was_held)
{
    for (const struct member *each = oldest_member(); each; each = each->next)
        each->calls->after_fork(*(const bool *)lock_was_held);
}

/* The lock is not taken before a fork: fork goes on to wait for malloc's locks, whose holder may be
 * in a signal handler that waits for ours. */
void process_after_fork(void)
{
    struct registry *registry = this_module.member.registry;
    pid_t pid = (pid_t)SYSTEM(getpid);
    if (!registry || (registry->pid == pid && pid != 1)) /* The child of a pid 1 may be another. */
        return;

    /* A handler that flushed now would write the parent's counts. */
    uint64_t mask = machine_mask_signals(SIG_BLOCK, ~signal_bit(SIGBUS));
    bool lock_was_held = !lock_is_free(&registry->lock);
    registry->lock = (struct lock){0};
    registry->dying_thread = 0;
    registry_advance(registry, PROCESS_SURVIVED);
    registry->log.has_error = false;
    registry->pid = pid;
    process_exclusively(restart_members, &lock_was_held);
    /* Only now can the parent see from its files whether this process counts in them. */
    fork_marker_claim(&registry->fork_marker);
    machine_mask_signals(SIG_SETMASK, mask);
}

static void prepare_members(void *user)
{
    for (const struct member *each = oldest_member(); each; each = each->next)
        each->calls->before_losing_rights(*(const uid_t *)user);
}

void process_before_losing_rights(uid_t user)
{
    process_exclusively(prepare_members, &user);
}

bool process_rescue_page(uintptr_t address)
{
    if (!this_module.member.registry)
        return false;
    for (const struct member *each = oldest_member(); each; each = each->next)
        if (each->calls->rescue_page(address))
            return true;
    return false;
}
