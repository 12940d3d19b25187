/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/entry/stacks.h"

#include "base/system.h"
#include "runtime/entry/hooks.h"
#include "runtime/life/module.h"

/* Far more than we need, since a handler that the hooks have not seen may run here too. Only the
 * pages that are touched cost memory. The guard is the largest page of any machine. */
enum { STACK_SIZE = 256 * 1024, GUARD_SIZE = 64 * 1024 };

static __thread void *own_stack __attribute__((tls_model("initial-exec")));

/* The guard has effect since Linux 6.13. Any other kind would cost each thread two mappings. */
static void *make_stack(void)
{
    enum { INSTALL_GUARD = 102 };
    static struct arena arena; /* Under the shards' lock. */
    if (!lock_take(&own_shards->lock))
        return NULL;
    char *memory = arena_take(&arena, GUARD_SIZE + STACK_SIZE);
    lock_release(&own_shards->lock);
    if (!memory)
        return NULL;
    SYSTEM(madvise, memory, GUARD_SIZE, INSTALL_GUARD);
    machine_announce_stack(memory + GUARD_SIZE, STACK_SIZE);
    return memory + GUARD_SIZE;
}

static void install(stack_t *before)
{
    stack_t stack = {.ss_sp = own_stack, .ss_size = STACK_SIZE};
    SYSTEM(sigaltstack, &stack, before);
}

void stacks_equip_thread(struct shard *shard)
{
    if (!shard || !this_module.run.settings.install_handlers)
        return;
    if (!shard->signal_stack)
        shard->signal_stack = make_stack();
    own_stack = shard->signal_stack;

    stack_t before = {.ss_flags = SS_DISABLE};
    if (own_stack)
        install(&before);
    if (!(before.ss_flags & SS_DISABLE)) /* A sanitizer's. */
        SYSTEM(sigaltstack, &before, NULL);
}

bool stacks_is_ours(const stack_t *stack)
{
    return own_stack && stack->ss_sp == own_stack;
}

int hook_sigaltstack(const stack_t *stack, stack_t *before)
{
    int result = NEXT(sigaltstack)(stack, before);
    if (result != 0 || !own_stack)
        return result;
    if (before && stacks_is_ours(before))
        *before = (stack_t){.ss_flags = SS_DISABLE};

    stack_t now = {0};
    if (stack && SYSTEM(sigaltstack, NULL, &now) == 0 && (now.ss_flags & SS_DISABLE))
        install(NULL);
    return 0;
}
