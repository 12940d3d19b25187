/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/entry/masks.h"

#include "base/system.h"
#include "runtime/entry/hooks.h"
#include "runtime/life/module.h"

#include <string.h>

static bool has_hidden_any;

/* This thread has asked to block SIGSEGV, and not SIGBUS. */
static __thread bool wants_bus_open __attribute__((tls_model("initial-exec")));

/* The kernel's view of a set. */
static uint64_t bits_of(const sigset_t *set)
{
    uint64_t bits;
    memcpy(&bits, set, sizeof bits);
    return bits;
}

static uint64_t as_asked_for(uint64_t mask)
{
    bool is_hidden = has_hidden_any && !wants_bus_open && (mask & signal_bit(SIGSEGV));
    return is_hidden ? mask | signal_bit(SIGBUS) : mask;
}

static uint64_t changed(uint64_t mask, int how, uint64_t signals)
{
    return how == SIG_SETMASK ? signals : how == SIG_BLOCK ? mask | signals : mask & ~signals;
}

static void correct_mask(uint64_t asked_for, uint64_t actual)
{
    const struct registry *registry = this_module.member.registry;
    bool blocks_bus = asked_for & signal_bit(SIGBUS), blocks_segv = asked_for & signal_bit(SIGSEGV);
    wants_bus_open = blocks_segv && !blocks_bus;
    bool hides = blocks_bus && blocks_segv && registry && registry->catches_bus_errors;
    if (hides)
        has_hidden_any = true;
    if (blocks_bus && hides == ((actual & signal_bit(SIGBUS)) != 0))
        machine_mask_signals(hides ? SIG_UNBLOCK : SIG_BLOCK, signal_bit(SIGBUS));
}

static int change_mask(hook_type_sigprocmask *next, int how, const sigset_t *set, sigset_t *before)
{
    uint64_t signals = set ? bits_of(set) : 0;
    sigset_t own, *old = before ? before : &own;
    bool was_open = wants_bus_open;
    if (set && !(changed(UINT64_MAX, how, signals) & signal_bit(SIGBUS)))
        wants_bus_open = true; /* One that is pending arrives during the call. */
    int result = next(how, set, old);
    wants_bus_open = was_open;
    if (result != 0)
        return result;
    uint64_t actual = bits_of(old), asked_for = as_asked_for(actual);
    memcpy(old, &asked_for, sizeof asked_for);
    if (set)
        correct_mask(changed(asked_for, how, signals), changed(actual, how, signals));
    return 0;
}

int hook_sigprocmask(int how, const sigset_t *set, sigset_t *before)
{
    return change_mask(NEXT(sigprocmask), how, set, before);
}

int hook_pthread_sigmask(int how, const sigset_t *set, sigset_t *before)
{
    return change_mask(NEXT(pthread_sigmask), how, set, before);
}

bool masks_defer_bus_signal(siginfo_t *info, ucontext_t *context)
{
    uint64_t actual = bits_of(&context->uc_sigmask), asked_for = as_asked_for(actual);
    if (info->si_code > 0 || asked_for == actual)
        return false;
    memcpy(&context->uc_sigmask, &asked_for, sizeof asked_for);
    machine_mask_signals(SIG_BLOCK, signal_bit(SIGBUS));
    long process = SYSTEM(getpid), thread = SYSTEM(gettid);
    if (info->si_code == SI_TKILL)
        SYSTEM(rt_tgsigqueueinfo, process, thread, SIGBUS, info);
    else if (SYSTEM(rt_sigqueueinfo, process, SIGBUS, info) != 0)
        SYSTEM(kill, process, SIGBUS); /* Only the first thread may pass on another's word. */
    return true;
}

void masks_reveal(void)
{
    if (has_hidden_any)
        machine_mask_signals(SIG_SETMASK, as_asked_for(machine_mask_signals(SIG_BLOCK, 0)));
}
