/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/entry/gs_guard.h"

#include "format/abi.h"
#include "runtime/count/addressing.h"
#include "runtime/entry/hooks.h"
#include "runtime/entry/start.h"
#include "runtime/life/module.h"
#include "runtime/life/process.h"
#include "runtime/modules/sections.h"

#ifdef __x86_64__

static void name_remedy(void)
{
    log_error(
        0,
        "%s sets %%gs, through which it also counts, and cannot go on; compile all of it with "
        "`arctally --addressing=tls`",
        this_module.member.file.name);
}

static void stop(void)
{
    name_remedy();
    process_exit(1);
    exit_with_failure();
}

void gs_guard_start(void)
{
    if (module_uses_gs())
        this_module.member.registry->before_gs_write = stop;
}

/* Code that switches contexts may write back the base that it has read. */
static bool is_base_of_a_shard(uint64_t base)
{
    const struct shard *shard = shards_newest(own_shards);
    while (shard->next && addressing_offset_of(shard->counters) != base)
        shard = shard->next;
    return shard->next != NULL;
}

void gs_guard_check_call(long number, long first, long second)
{
    if (number == ABI_ARCH_PRCTL && (int)first == ABI_SET_GS && module_uses_gs() &&
        !is_base_of_a_shard((uint64_t)second))
        stop();
}

void gs_guard_explain_fault(const ucontext_t *context)
{
    enum { GS_PREFIX = 0x65 };
    const struct registry *registry = this_module.member.registry;
    const uint8_t *instruction = (const uint8_t *)context->uc_mcontext.gregs[REG_RIP];
    if (registry->before_gs_write && registry_is_code(registry, (uintptr_t)instruction, 1) &&
        *instruction == GS_PREFIX && !is_base_of_a_shard(addressing_base()))
        name_remedy();
}

int via_arch_prctl(int code, unsigned long address, thunk_target next)
{
    gs_guard_check_call(ABI_ARCH_PRCTL, code, (long)address);
    return TARGET(arch_prctl, next)(code, address);
}

HOOK_VIA(int, arch_prctl, (int a, unsigned long b), a, b)

#else

void gs_guard_start(void)
{
}

void gs_guard_check_call(long number, long first, long second)
{
    (void)number, (void)first, (void)second;
}

void gs_guard_explain_fault(const ucontext_t *context)
{
    (void)context;
}

#endif
