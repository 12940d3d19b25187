/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* The hooks on clone and syscall. A child with memory of its own is a fork, and one that runs
 * beside its creator in the same memory is a thread. */
#include "base/system.h"
#include "runtime/count/addressing.h"
#include "runtime/entry/forks.h"
#include "runtime/entry/gs_guard.h"
#include "runtime/entry/hooks.h"
#include "runtime/life/module.h"
#include "runtime/life/process.h"
#include "runtime/modules/sections.h"

#include <sched.h>

struct clone_request {
    uint64_t flags;
    bool has_stack;
};

static bool is_fork(struct clone_request request)
{
    return !(request.flags & (CLONE_VM | CLONE_SETTLS));
}

static bool is_thread(struct clone_request request)
{
    return (request.flags & (CLONE_VM | CLONE_VFORK)) == CLONE_VM && request.has_stack;
}

/* Such a thread may have no TLS, and a stack too small for us, so none of our code runs on it. Its
 * creator counts in the new shard for the length of the call, and the thread inherits that. */
struct loan {
    struct shard *shard;
    uint64_t own_base;
};

#ifdef __x86_64__

static struct loan begin_loan(void)
{
    struct loan loan = {.shard = module_uses_gs() ? shard_reserve(own_shards) : NULL};
    if (!loan.shard)
        return loan;
    addressing_share_tls();
    loan.own_base = addressing_base();
    addressing_set_base(addressing_offset_of(loan.shard->counters));
    return loan;
}

static long end_loan(struct loan loan, uint64_t flags, long child)
{
    enum { NO_SUCH_THREAD = INT32_MAX };
    if (!loan.shard)
        return child;
    addressing_set_base(loan.own_base);
    pid_t thread = child > 0 ? (pid_t)child : NO_SUCH_THREAD;
    shard_assign(loan.shard, flags & CLONE_THREAD ? (pid_t)SYSTEM(getpid) : thread, thread);
    return child;
}

#else

static struct loan begin_loan(void)
{
    return (struct loan){0};
}

static long end_loan(struct loan loan, uint64_t flags, long child)
{
    (void)loan, (void)flags;
    return child;
}

#endif

struct clone_call {
    int (*function)(void *);
    void *argument;
};

static int run_forked(void *argument)
{
    const struct clone_call *call = argument;
    forks_begin_child();
    return process_exit(call->function(call->argument));
}

int via_clone(int (*function)(void *), void *stack, int flags, void *argument, pid_t *parent_id,
              void *thread_pointer, pid_t *child_id, thunk_target next)
{
    struct clone_request request = {(unsigned)flags, stack != NULL};
    struct clone_call call = {function, argument};
    if (function && is_fork(request)) {
        function = run_forked;
        argument = &call;
    }
    struct loan loan = is_thread(request) ? begin_loan() : (struct loan){0};
    int child =
        TARGET(clone, next)(function, stack, flags, argument, parent_id, thread_pointer, child_id);
    return (int)end_loan(loan, request.flags, child);
}

HOOK_VIA(int, clone, (int (*a)(void *), void *b, int c, void *d, pid_t *e, void *f, pid_t *g), a, b,
         c, d, e, f, g)

/* False if the system call is of another kind. */
static bool read_request(long number, long first, long second, struct clone_request *request)
{
    enum { CLONE3 = 435, STACK_OF_CLONE3 = 5 };
    const uint64_t *arguments = (const uint64_t *)first;
    *request = (struct clone_request){0};
#ifdef SYS_fork
    if (number == SYS_fork)
        return true;
#endif
    if (number == SYS_clone)
        *request = (struct clone_request){(uint64_t)first, second != 0};
    else if (number == CLONE3 && machine_can_read((uintptr_t)arguments) &&
             machine_can_read((uintptr_t)&arguments[STACK_OF_CLONE3]))
        *request = (struct clone_request){arguments[0], arguments[STACK_OF_CLONE3] != 0};
    else
        return false;
    return true;
}

/* A child with a stack of its own does not come back here. */
static long clone_by_number(long number, long a, long b, long c, long d, long e, long f,
                            thunk_target next)
{
    struct clone_request request;
    read_request(number, a, b, &request);
    struct loan loan = is_thread(request) ? begin_loan() : (struct loan){0};
    long child = TARGET(syscall, next)(number, a, b, c, d, e, f);
    if (child == 0)
        forks_begin_child();
    return end_loan(loan, request.flags, child);
}

__attribute__((noinline)) static bool is_followed(long number, long first, long second)
{
    struct clone_request request;
    gs_guard_check_call(number, first, second);
    return read_request(number, first, second, &request) &&
           (request.has_stack ? is_thread(request) : is_fork(request));
}

/* Any other call is a jump, so that it leaves no frame of ours on a stack that it may change. */
long via_syscall(long number, long a, long b, long c, long d, long e, long f, thunk_target next)
{
    __typeof__(via_syscall) *call = is_followed(number, a, b) ? clone_by_number : (void *)next[0];
    return call(number, a, b, c, d, e, f, next);
}

HOOK_VIA(long, syscall, (long a, long b, long c, long d, long e, long f, long g), a, b, c, d, e, f,
         g)
