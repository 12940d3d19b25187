/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/entry/forks.h"

#include "base/system.h"
#include "runtime/entry/dispositions.h"
#include "runtime/entry/hooks.h"
#include "runtime/life/process.h"
#include "runtime/os/machine.h"

#include <sched.h>
#include <stdarg.h>

static void begin_child(void)
{
    dispositions_after_fork();
    process_after_fork();
}

void forks_start(void)
{
    pthread_atfork(NULL, NULL, begin_child);
}

#if !defined(__GLIBC__) || GLIBC_MINOR >= 34
pid_t hook__Fork(void)
{
    pid_t child = NEXT(_Fork)();
    if (child == 0)
        begin_child();
    return child;
}
#endif

struct clone_call {
    int (*function)(void *);
    void *argument;
};

static int run_clone(void *argument)
{
    const struct clone_call *call = argument;
    begin_child();
    return process_exit(call->function(call->argument));
}

int hook_clone(int (*function)(void *), void *stack, int flags, void *argument, ...)
{
    va_list rest;
    va_start(rest, argument);
    pid_t *parent_id = va_arg(rest, pid_t *);
    void *thread_pointer = va_arg(rest, void *);
    pid_t *child_id = va_arg(rest, pid_t *);
    va_end(rest);

    struct clone_call call = {.function = function, .argument = argument};
    if (!function || (flags & (CLONE_VM | CLONE_SETTLS)))
        return NEXT(clone)(function, stack, flags, argument, parent_id, thread_pointer, child_id);
    return NEXT(clone)(run_clone, stack, flags, &call, parent_id, thread_pointer, child_id);
}

/* Whether this system call returns in a child that has memory of its own, on the same stack. */
static bool is_fork(long number, long first, long second)
{
    enum { CLONE3 = 435, STACK_OF_CLONE3 = 5 };
    const uint64_t apart = CLONE_VM | CLONE_SETTLS, *arguments = (const uint64_t *)first;
#ifdef SYS_fork
    if (number == SYS_fork)
        return true;
#endif
    if (number == SYS_clone)
        return !((uint64_t)first & apart) && !second;
    return number == CLONE3 && machine_can_read((uintptr_t)arguments) &&
           machine_can_read((uintptr_t)&arguments[STACK_OF_CLONE3]) && !(arguments[0] & apart) &&
           !arguments[STACK_OF_CLONE3];
}

__attribute__((noinline)) static long fork_by_number(long number, long a, long b, long c, long d,
                                                     long e, long f)
{
    long child = NEXT(syscall)(number, a, b, c, d, e, f);
    if (child == 0)
        begin_child();
    return child;
}

/* Any other call is a jump, so that it leaves no frame of ours on a stack that it may change. */
long hook_syscall(long number, long a, long b, long c, long d, long e, long f)
{
    return (is_fork(number, a, b) ? fork_by_number : NEXT(syscall))(number, a, b, c, d, e, f);
}

#ifndef ARCTALLY_STATIC
static __thread bool in_daemon __attribute__((tls_model("initial-exec")));

static void end_daemon_parent(void)
{
    if (in_daemon)
        process_flush(ENDING_EXIT, 0);
}

/* The parent leaves by an _exit that no hook sees, just after the last of its fork handlers. */
int hook_daemon(int keep_directory, int keep_descriptors)
{
    in_daemon = true;
    if (pthread_atfork(NULL, end_daemon_parent, NULL) != 0)
        end_daemon_parent();
    int result = NEXT(daemon)(keep_directory, keep_descriptors);
    in_daemon = false;
    if (result != 0)
        process_resume();
    return result;
}
#endif
