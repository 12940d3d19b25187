/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/entry/signals.h"

#include "base/system.h"
#include "runtime/entry/gs_guard.h"
#include "runtime/entry/masks.h"
#include "runtime/entry/stacks.h"
#include "runtime/life/module.h"
#include "runtime/life/process.h"

#include <string.h>

bool signals_is_fault(int number)
{
    return number == SIGSEGV || number == SIGBUS || number == SIGILL || number == SIGFPE;
}

bool signals_is_fatal(int number)
{
    return !(signal_bit(number) & (signal_bit(SIGCHLD) | signal_bit(SIGCONT) | signal_bit(SIGTSTP) |
                                   signal_bit(SIGTTIN) | signal_bit(SIGTTOU) | signal_bit(SIGURG) |
                                   signal_bit(SIGWINCH)));
}

static bool comes_from_kernel(const siginfo_t *info)
{
    return info && info->si_code > 0;
}

/* The kernel gives no reason when it could not make a signal frame, and the last two are reports
 * of earlier accesses. */
static bool will_recur(int number, const siginfo_t *info)
{
    enum { LATE_TAG_MISMATCH = 8, LATE_MEMORY_ERROR = 5 };
    return signals_is_fault(number) && comes_from_kernel(info) && info->si_code != SI_KERNEL &&
           !(number == SIGSEGV && info->si_code == LATE_TAG_MISMATCH) &&
           !(number == SIGBUS && info->si_code == LATE_MEMORY_ERROR);
}

/* It is delivered when the handler has returned, so a core dump shows the interrupted code. */
static void send_again(int number, siginfo_t *info, ucontext_t *context)
{
    if (context) {
        uint64_t all_others = ~signal_bit(number);
        memcpy(&context->uc_sigmask, &all_others, sizeof all_others);
    }
    /* valgrind and qemu take a queued trap for a crash of their own. */
    bool is_trap = signals_is_fault(number) || number == SIGTRAP;
    long process = SYSTEM(getpid), thread = SYSTEM(gettid);
    if (!info || (is_trap && comes_from_kernel(info)) ||
        SYSTEM(rt_tgsigqueueinfo, process, thread, number, info) != 0)
        if (SYSTEM(tgkill, process, thread, number) != 0)
            SYSTEM(kill, process, number); /* This one needs no room in the queue. */
}

void signals_end_process(int number, siginfo_t *info, ucontext_t *context)
{
    bool is_init = SYSTEM(getpid) == 1; /* Only its own faults can end it. */
    if (is_init && !(signals_is_fault(number) && comes_from_kernel(info)))
        return;

    machine_mask_signals(SIG_SETMASK, UINT64_MAX);
    process_flush(ENDING_SIGNAL, number);
    machine_set_action(number, &(struct machine_action){.handler = SIG_DFL}, NULL);
    if (!is_init && !will_recur(number, info))
        send_again(number, info, context);
}

static bool is_on(const stack_t *stack, uintptr_t address)
{
    return !(stack->ss_flags & SS_DISABLE) && address - (uintptr_t)stack->ss_sp <= stack->ss_size;
}

/* Whether the kernel has changed stacks for this frame. */
static bool changed_stack(const struct machine_frame *frame)
{
    const stack_t *stack = &frame->context->uc_stack;
    return is_on(stack, (uintptr_t)frame->info) &&
           !is_on(stack, machine_stack_pointer(frame->context));
}

/* Gives the program's handler the stack that it would have had: our alternate stack is not for it,
 * and SIGSEGV comes to us on the program's even if its handler did not ask for that. False if the
 * kernel would have found no room, and killed the process. valgrind's frames cannot be moved. */
static bool find_room(struct machine_frame *frame, const struct machine_action *action)
{
    bool is_wanted = (action->flags & SA_ONSTACK) && !stacks_is_ours(&frame->context->uc_stack);
    return is_wanted || !changed_stack(frame) || machine_under_valgrind() ||
           machine_move_frame(frame);
}

static uintptr_t aborting_thread;

void signals_expect_abort(void)
{
    aborting_thread = thread_pointer();
}

/* When a handler returns to abort, libc removes it by an internal call and raises the signal again.
 */
static bool may_be_abort(const struct machine_frame *frame)
{
    return frame->number == SIGABRT && frame->info->si_code == SI_TKILL &&
           frame->info->si_pid == SYSTEM(getpid);
}

bool signals_rescue(const struct machine_frame *frame, bool is_genuine)
{
    if (frame->number != SIGBUS || !is_genuine)
        return false;
    return frame->info->si_code == BUS_ADRERR ? process_rescue_page((uintptr_t)frame->info->si_addr)
                                              : masks_defer_bus_signal(frame->info, frame->context);
}

typedef void signal_handler(int number, siginfo_t *info, void *context);
static signal_handler *abort_handler;

static void run_abort_handler(int number, siginfo_t *info, void *context)
{
    bool is_certain = aborting_thread == thread_pointer();
    if (is_certain)
        aborting_thread = 0; /* The handler may leave by longjmp. */
    abort_handler(number, info, context);
    process_flush(is_certain ? ENDING_SIGNAL : ENDING_FLUSH, is_certain ? SIGABRT : 0);
}

static void run_handler(struct machine_frame *frame, const struct machine_action *action)
{
    if (!find_room(frame, action)) {
        signals_end_process(SIGSEGV, frame->number == SIGSEGV ? frame->info : NULL, frame->context);
        return;
    }
    if (!may_be_abort(frame))
        machine_enter_handler(frame, action->handler);
    abort_handler = action->handler;
    machine_enter_handler(frame, run_abort_handler);
}

void signals_dispatch(struct machine_frame *frame, bool is_genuine,
                      const struct machine_action *action)
{
    int number = frame->number;
    if (number == SIGSEGV && is_genuine)
        gs_guard_explain_fault(frame->context);
    if (number == this_module.run.settings.dump_signal)
        process_flush(ENDING_FLUSH, 0);
    else if (action->handler == SIG_DFL && signals_is_fatal(number))
        signals_end_process(number, is_genuine ? frame->info : NULL,
                            is_genuine ? frame->context : NULL);
    if (action->handler == SIG_DFL || action->handler == SIG_IGN)
        return;

    this_module.member.registry->may_be_in_handler = true;
    if (is_genuine)
        run_handler(frame, action);
    else
        ((signal_handler *)action->handler)(number, frame->info, frame->context);
}
