/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Built with general registers only: see thread_call_preserving. */
#include "runtime/count/addressing.h"

#include "base/system.h"
#include "format/abi.h"
#include "runtime/modules/sections.h"
#include "runtime/os/machine.h"

__thread uint64_t thread_offset ADDRESSING_TLS_MODEL;

uint64_t addressing_offset_of(const uint64_t *counters)
{
    return (uintptr_t)counters - (uintptr_t)module_counters();
}

uintptr_t addressing_floor(void)
{
    return module_uses_gs() ? (uintptr_t)module_counters() : 0;
}

#ifdef __x86_64__

#include <cpuid.h>

/* Where thread_offset lies from the thread pointer, if that is the same in all threads. While it is
 * 0, compiled code reads the thread pointer itself, which looks like no shard, and calls `enter`.
 */
intptr_t slot __asm__("__arctally_slot");

/* What %gs holds, for x86_64.S; or 0, if only the kernel knows. */
#ifndef ARCTALLY_SHARED
__attribute__((tls_model("local-exec"))) __thread uint64_t gs_base __asm__("__arctally_gs");
static bool uses_gs;
#endif

/* The bytes that xsave needs, or 0 if there is only fxsave. */
uint32_t state_size(void) __asm__("__arctally_state_size");
uint32_t state_size(void)
{
    /* cpuid is slow in a virtual machine, so it waits until it is needed. */
    static uint32_t known = UINT32_MAX;
    if (known == UINT32_MAX) {
        unsigned a, b, c, d;
        __cpuid(1, a, b, c, d);
        /* Up to the last AVX-512 register. The tiles after them are not saved. */
        known = c & bit_OSXSAVE ? 2688 : 0;
    }
    return known;
}

static intptr_t find_slot(void)
{
#ifdef ARCTALLY_SHARED
    /* A TLS descriptor's second word is the offset where the loader found room in static TLS, and
     * otherwise a pointer. Old loaders decide only at the first call. */
    intptr_t offset;
    const intptr_t *descriptor;
    __asm__ volatile("lea -128(%%rsp), %%rsp\n\t"
                     "lea __arctally_thread@tlsdesc(%%rip), %%rax\n\t"
                     "mov %%rax, %1\n\t"
                     "call *__arctally_thread@tlscall(%%rax)\n\t"
                     "lea 128(%%rsp), %%rsp"
                     : "=&a"(offset), "=&r"(descriptor)
                     :
                     : "cc", "memory");
    return offset < 0 && descriptor[1] == offset ? offset : 0;
#else
    return (intptr_t)((uintptr_t)&thread_offset - thread_pointer());
#endif
}

bool addressing_start(void)
{
#ifndef ARCTALLY_SHARED
    uses_gs = module_uses_gs();
#endif
    slot = find_slot();
    return slot != 0;
}

void addressing_bind(const uint64_t *counters)
{
    uint64_t offset = addressing_offset_of(counters);
    if (slot)
        *(uint64_t *)(thread_pointer() + (uintptr_t)slot) = offset + ABI_ATTACHED;
#ifndef ARCTALLY_SHARED
    if (uses_gs && SYSTEM(arch_prctl, ABI_SET_GS, offset) == 0)
        gs_base = offset;
#endif
}

#ifndef ARCTALLY_SHARED
uint64_t addressing_base(void)
{
    uint64_t base = 0;
    SYSTEM(arch_prctl, ABI_GET_GS, &base);
    return base;
}

void addressing_set_base(uint64_t base)
{
    SYSTEM(arch_prctl, ABI_SET_GS, base);
}

void addressing_share_tls(void)
{
    gs_base = 0;
}
#endif

#else

bool addressing_start(void)
{
    return true;
}

void addressing_bind(const uint64_t *counters)
{
#ifdef ARCTALLY_SHARED
    (void)counters; /* A first use of dynamic TLS may call malloc, so compiled code makes it. */
#else
    thread_offset = addressing_offset_of(counters) + ABI_ATTACHED;
#endif
}

/* Portable code makes ordinary calls, and has saved what it needs. */
void *thread_call_preserving(void *(*function)(void *), void *argument)
{
    return function(argument);
}

#endif

void *addressing_resolve(void *counter)
{
#if defined __x86_64__ && !defined ARCTALLY_SHARED
    if (!gs_base && uses_gs &&
        (uintptr_t)counter - (uintptr_t)module_counters() <
            module_counter_words() * sizeof(uint64_t))
        return (char *)counter + addressing_base();
#endif
    return counter;
}
