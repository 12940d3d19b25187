/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/entry/dispositions.h"

#include "base/system.h"
#include "runtime/entry/hooks.h"
#include "runtime/entry/signals.h"
#include "runtime/life/module.h"
#include "runtime/life/process.h"

#include <errno.h>
#include <string.h>

static struct lock lock;
static uint64_t watched; /* The signals that may need cover. */
static bool is_init;
static unsigned uncoverings; /* Calls of dispositions_uncover_ignored that have not been undone. */

/* Meaningful only while the kernel has our handler for the signal. */
static struct machine_action wanted[LAST_SIGNAL + 1];

static void handle_signal(int number, siginfo_t *info, void *context);

static bool is_watched(int number)
{
    return number >= 1 && number <= LAST_SIGNAL && (watched & signal_bit(number));
}

static bool needs_cover(int number, const struct machine_action *action)
{
    if (number == this_module.run.settings.dump_signal)
        return true;
    if (action->handler == SIG_IGN)
        return false;
    if (action->handler == SIG_DFL)
        return is_init ? signals_is_fault(number) : signals_is_fatal(number);
    /* Only a spool needs to know whether a handler has run: see registry_may_be_in_handler. */
    return number == SIGSEGV || number == SIGBUS || number == SIGABRT ||
           (action->flags & (SA_RESETHAND | SA_ONSTACK)) || this_module.run.settings.spool;
}

/* The program's handler will run under ours, so ours takes its mask and its flags. */
static struct machine_action cover_for(int number, const struct machine_action *action)
{
    if (action->handler == SIG_DFL || action->handler == SIG_IGN)
        return machine_action_for(handle_signal, SA_ONSTACK | SA_RESTART);

    int flags =
        (int)(action->flags & (SA_ONSTACK | SA_RESTART | SA_NODEFER | SA_NOCLDSTOP | SA_NOCLDWAIT));
    if (number == SIGSEGV && !machine_under_valgrind())
        flags |= SA_ONSTACK;
    struct machine_action cover = machine_action_for(handle_signal, flags);
    cover.mask = action->mask;
    return cover;
}

static void establish(int number, struct machine_action action)
{
    wanted[number] = action;
    if (needs_cover(number, &action))
        action = cover_for(number, &action);
    machine_set_action(number, &action, NULL);
}

static uint64_t catchable_signals(void)
{
    uint64_t signals = ~(machine_signals_of_libc() | signal_bit(SIGKILL) | signal_bit(SIGSTOP));
    if (machine_under_valgrind())
        signals &= ~signal_bit(LAST_SIGNAL);
    return signals;
}

/* Nearly all need the same cover, which then takes one system call each. */
static void cover_all(void)
{
    const struct machine_action usual = cover_for(0, &(struct machine_action){0});
    for (int number = 1; number <= LAST_SIGNAL; number++) {
        struct machine_action action;
        bool is_due = signals_is_fatal(number) || number == this_module.run.settings.dump_signal;
        if (!is_watched(number) || !is_due ||
            !machine_set_action(number, is_init ? NULL : &usual, &action))
            continue;
        if (action.handler == handle_signal)
            establish(number, wanted[number]);
        else if (action.handler != SIG_DFL || is_init)
            establish(number, action);
        else
            wanted[number] = action;
    }
}

void dispositions_start(void)
{
    lock_take(&lock);
    is_init = SYSTEM(getpid) == 1;
    watched = this_module.run.settings.install_handlers ? catchable_signals() : 0;
    if (this_module.run.settings.dump_signal)
        watched |= signal_bit(this_module.run.settings.dump_signal);
    cover_all();
    struct registry *registry = this_module.member.registry;
    registry->catches_bus_errors = is_watched(SIGBUS) && wanted[SIGBUS].handler != SIG_IGN;
    lock_release(&lock);
}

void dispositions_after_fork(void)
{
    lock = (struct lock){0};
    if (uncoverings) {
        uncoverings = 1;
        dispositions_cover_ignored();
    }
    if (is_init != (SYSTEM(getpid) == 1))
        dispositions_start();
}

/* A vfork child has dispositions of its own, but its parent's memory. */
static bool begin(int number)
{
    return is_watched(number) && process_is_own() && lock_take(&lock);
}

int dispositions_ignored_dump_signal(void)
{
    int number = this_module.run.settings.dump_signal;
    struct machine_action action;
    bool is_ignored = is_watched(number) && wanted[number].handler == SIG_IGN &&
                      machine_set_action(number, NULL, &action) &&
                      (action.handler == handle_signal || action.handler == SIG_IGN);
    return is_ignored ? number : 0;
}

bool dispositions_uncover_ignored(void)
{
    int number = dispositions_ignored_dump_signal();
    if (!number)
        return false;
    bool locked = begin(number);
    machine_set_action(number, &wanted[number], NULL);
    if (locked) {
        uncoverings++;
        lock_release(&lock);
    }
    return locked;
}

void dispositions_cover_ignored(void)
{
    int number = this_module.run.settings.dump_signal;
    lock_take(&lock);
    if (--uncoverings == 0)
        establish(number, wanted[number]);
    lock_release(&lock);
}

/* What the program wanted done on this delivery. It applies SA_RESETHAND. */
static struct machine_action take_delivery(int number)
{
    bool locked = begin(number);
    struct machine_action action = wanted[number], after = action;
    after.handler = SIG_DFL;
    if ((action.flags & SA_RESETHAND) && action.handler != SIG_DFL && action.handler != SIG_IGN) {
        if (locked)
            establish(number, after);
        else
            machine_set_action(number, &after, NULL);
    }
    if (locked)
        lock_release(&lock);
    return action;
}

__attribute__((noinline)) static void handle_frame(int number, siginfo_t *info, void *context,
                                                   void *return_address, const void *call_frame)
{
    struct machine_frame frame = {number, info, context, return_address};
    bool is_genuine = machine_is_signal_frame(info, context, call_frame);
    if (signals_rescue(&frame, is_genuine))
        return;
    struct machine_action action = take_delivery(number);
    signals_dispatch(&frame, is_genuine, &action);
}

/* It has no variables, since in a function that realigns its stack GCC gives a false frame. */
static void handle_signal(int number, siginfo_t *info, void *context)
{
    handle_frame(number, info, context, __builtin_return_address(0), __builtin_dwarf_cfa());
}

/* libc is given this in place of SIG_DFL, so that the signal is at no moment without cover. */
static void stand_in(int number)
{
    signals_end_process(number, NULL, NULL);
}

static sighandler_t for_libc(int number, sighandler_t handler)
{
    bool covered = handler == SIG_DFL && needs_cover(number, &(struct machine_action){0});
    return covered && number != this_module.run.settings.dump_signal ? stand_in : handler;
}

static sighandler_t for_program(int number, sighandler_t handler)
{
    if ((void *)handler == handle_signal)
        return wanted[number].handler;
    return handler == stand_in ? SIG_DFL : handler;
}

/* Covers what libc has just given the kernel. A sanitizer may have put its own handler there. */
static void adopt(int number, sighandler_t given)
{
    struct machine_action action;
    if (!machine_set_action(number, NULL, &action) || action.handler == handle_signal)
        return;
    if (given == stand_in)
        action.handler = SIG_DFL;
    if (needs_cover(number, &action))
        establish(number, action);
}

static void show_wanted(int number, struct sigaction *view)
{
    if (view->sa_sigaction == handle_signal) {
        view->sa_flags = (int)wanted[number].flags;
        view->sa_restorer = wanted[number].restorer;
        memcpy(&view->sa_mask, &wanted[number].mask, sizeof wanted[number].mask);
    }
    view->sa_handler = for_program(number, view->sa_handler);
}

/* A handler for a signal that is not watched runs with no word to us. */
static void note_unwatched(int number, sighandler_t handler)
{
    struct registry *registry = this_module.member.registry;
    if (registry && !is_watched(number) && handler != SIG_DFL && handler != SIG_IGN)
        registry->may_be_in_handler = true;
}

int hook_sigaction(int number, const struct sigaction *action, struct sigaction *before)
{
    if (action)
        note_unwatched(number, action->sa_handler);
    if (!is_watched(number))
        return NEXT(sigaction)(number, action, before);

    /* A bad pointer must fault here, while signals can still be caught. */
    struct sigaction given = action ? *action : (struct sigaction){0};
    struct sigaction view = before ? *before : given;
    bool locked = begin(number);
    if (locked)
        given.sa_handler = for_libc(number, given.sa_handler);
    int result = NEXT(sigaction)(number, action ? &given : NULL, &view);
    int saved_errno = errno;
    if (result == 0)
        show_wanted(number, &view);
    if (result == 0 && action && locked)
        adopt(number, given.sa_handler);
    if (locked)
        lock_release(&lock);
    if (result == 0 && before)
        *before = view;
    errno = saved_errno;
    return result;
}

static sighandler_t set_handler(hook_type_signal *next, int number, sighandler_t handler)
{
    note_unwatched(number, handler);
    bool locked = begin(number);
    if (locked)
        handler = for_libc(number, handler);
    sighandler_t before = for_program(number, next(number, handler));
    int saved_errno = errno;
    if (locked && before != SIG_ERR)
        adopt(number, handler);
    if (locked)
        lock_release(&lock);
    errno = saved_errno;
    return before;
}

#define HANDLER_HOOK(name)                                     \
    sighandler_t hook_##name(int number, sighandler_t handler) \
    {                                                          \
        return set_handler(NEXT(name), number, handler);       \
    }

HANDLER_HOOK(signal)
HANDLER_HOOK(bsd_signal)
HANDLER_HOOK(__sysv_signal)
#ifdef __GLIBC__
HANDLER_HOOK(sysv_signal)
HANDLER_HOOK(ssignal)
#endif

/* libc's would see, and change, the mask that goes with our lock. */
sighandler_t hook_sigset(int number, sighandler_t handler)
{
    note_unwatched(number, handler);
    if (!is_watched(number) || handler == SIG_ERR)
        return NEXT(sigset)(number, handler);

    bool holding = handler == SIG_HOLD;
    struct sigaction action = {.sa_handler = handler}, before;
    if (hook_sigaction(number, holding ? NULL : &action, &before) != 0)
        return SIG_ERR;
    uint64_t mask = machine_mask_signals(holding ? SIG_BLOCK : SIG_UNBLOCK, signal_bit(number));
    return mask & signal_bit(number) ? SIG_HOLD : before.sa_handler;
}

/* libc changes the flag in whatever action the kernel has, which may be our cover. */
int hook_siginterrupt(int number, int interrupt)
{
    bool locked = begin(number);
    int result = NEXT(siginterrupt)(number, interrupt);
    if (locked && result == 0) {
        wanted[number].flags &= ~(unsigned long)SA_RESTART;
        wanted[number].flags |= interrupt ? 0 : SA_RESTART;
    }
    if (locked)
        lock_release(&lock);
    return result;
}
