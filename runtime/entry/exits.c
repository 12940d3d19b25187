/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/entry/exits.h"

#include "runtime/entry/hooks.h"
#include "runtime/entry/signals.h"
#include "runtime/entry/start.h"
#include "runtime/life/module.h"
#include "runtime/life/process.h"
#include "runtime/os/machine.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>

typedef void set_death_callback(void (*callback)(void));
set_death_callback __sanitizer_set_death_callback __attribute__((weak));

void hook__exit(int status)
{
    NEXT(_exit)(process_exit(status));
}

void hook__Exit(int status)
{
    NEXT(_Exit)(process_exit(status));
}

/* Our handler sees most aborts, libc's own among them. This is for those that it would not.
 * Unlike glibc, musl unblocks the signal only once it has removed the handler. */
static void before_abort(void)
{
    struct machine_action action;
    machine_set_action(SIGABRT, NULL, &action);
    bool stays_blocked = !GLIBC_MINOR && (machine_mask_signals(SIG_BLOCK, 0) & signal_bit(SIGABRT));
    if (action.handler == SIG_DFL || action.handler == SIG_IGN || stays_blocked)
        process_flush(ENDING_SIGNAL, SIGABRT);
    else
        signals_expect_abort();
}

void hook_abort(void)
{
    before_abort();
    NEXT(abort)();
}

static void flush_without_status(void)
{
    process_flush(ENDING_EXIT, -1);
}

#ifdef ARCTALLY_STATIC

/* exit and quick_exit both end in the hooks above. */
static void register_handlers(void)
{
}

#else

void hook___assert_fail(const char *condition, const char *file, unsigned line,
                        const char *function)
{
    before_abort();
    NEXT(__assert_fail)(condition, file, line, function);
}

static void end_process(int status, void *unused)
{
    (void)unused;
    process_exit(status);
    if (log_demands_failure())
        exit_with_failure();
}

static void register_handlers(void)
{
#ifdef __GLIBC__
    on_exit(end_process, NULL); /* Even the destructors are run by a later handler. */
#endif
    on_quick_exit(flush_without_status);
}

static void after_destructors(void)
{
    if (!this_module.member.registry)
        return;
#ifdef __GLIBC__
    registry_advance(this_module.member.registry, PROCESS_RAN_DESTRUCTORS);
#else
    /* No handler can run later. The last library to finish flushes again. */
    end_process(-1, NULL);
    this_module.member.has_run_destructors = true;
#endif
}

LAST_DESTRUCTOR(after_destructors);

static void dismiss_finished(void *unused)
{
    (void)unused;
    for (struct member *each = this_module.member.registry->members, *next; each; each = next) {
        next = each->next;
        if (each->has_run_destructors)
            each->calls->leave();
    }
}

/* During an exit, this may unmap a library whose destructors have run, and run none again. */
int hook_dlclose(void *handle)
{
    const struct registry *registry = this_module.member.registry;
    if (registry && process_state_is_exiting(registry->state))
        process_exclusively(dismiss_finished, NULL);
    return NEXT(dlclose)(handle);
}

void __ubsan_on_report(void) __attribute__((weak));

/* Beside another sanitizer, UBSan keeps a callback of its own. This waits for the constructors,
 * since an earlier dlopen would run the libraries' out of turn. */
static void follow_second_sanitizer(void)
{
    void *library = __ubsan_on_report ? dlopen("libubsan.so.1", RTLD_LAZY | RTLD_NOLOAD) : NULL;
    set_death_callback *set = library ? dlsym(library, "__sanitizer_set_death_callback") : NULL;
    if (set)
        set(flush_without_status);
}

FIRST_CONSTRUCTOR(follow_second_sanitizer);

#endif

void exits_start(void)
{
    register_handlers();
    if (__sanitizer_set_death_callback) /* After a report, a sanitizer exits by a system call. */
        __sanitizer_set_death_callback(flush_without_status);
}
