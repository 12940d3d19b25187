/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/entry/bus_guard.h"

#include "base/system.h"
#include "runtime/life/module.h"
#include "runtime/life/process.h"

static bool is_function(const struct machine_action *action)
{
    return action->handler != SIG_DFL && action->handler != SIG_IGN;
}

static void handle(int number, siginfo_t *info, void *context)
{
    const struct registry *registry = this_module.member.registry;
    if (info && info->si_code == BUS_ADRERR && process_rescue_page((uintptr_t)info->si_addr))
        return;
    struct machine_action host = {.handler = SIG_DFL};
    if (registry)
        host = registry->host_bus_action;
    if (!is_function(&host) || (host.flags & SA_RESETHAND))
        machine_set_action(SIGBUS, &(struct machine_action){.handler = SIG_DFL}, NULL);
    long process = SYSTEM(getpid), thread = SYSTEM(gettid);
    if (is_function(&host))
        ((void (*)(int, siginfo_t *, void *))host.handler)(number, info, context);
    else
        SYSTEM(tgkill, process, thread, SIGBUS);
}

/* The host's handler will run under ours, so ours takes its mask and its flags. */
static void install(const struct registry *registry, void (*handler)(int, siginfo_t *, void *))
{
    const struct machine_action *host = &registry->host_bus_action;
    int flags = is_function(host) ? (int)(host->flags & (SA_ONSTACK | SA_RESTART | SA_NODEFER))
                                  : SA_ONSTACK | SA_RESTART;
    struct machine_action action = machine_action_for(handler, flags);
    action.mask = host->mask;
    machine_set_action(SIGBUS, &action, NULL);
}

void bus_guard_start(void)
{
    struct member *member = &this_module.member;
    struct registry *registry = member->registry;
    if (!this_module.run.settings.install_handlers || member->file.is_in_instrumented_program)
        return;
    member->bus_handler = handle;
    if (registry->catches_bus_errors ||
        !machine_set_action(SIGBUS, NULL, &registry->host_bus_action) ||
        registry->host_bus_action.handler == SIG_IGN)
        return;
    install(registry, handle);
    registry->catches_bus_errors = true;
}

void bus_guard_stop(void)
{
    const struct member *own = &this_module.member;
    struct registry *registry = own->registry;
    struct machine_action action;
    if (!own->bus_handler || !machine_set_action(SIGBUS, NULL, &action) || action.handler != handle)
        return;
    const struct member *heir = registry->members;
    while (heir && (heir == own || !heir->bus_handler))
        heir = heir->next;
    registry->catches_bus_errors = heir != NULL;
    if (heir)
        install(registry, heir->bus_handler);
    else
        machine_set_action(SIGBUS, &registry->host_bus_action, NULL);
}
