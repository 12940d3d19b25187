/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Built with general registers only: see thread_call_preserving. */
#include "runtime/count/thread.h"

#include "format/abi.h"
#include "runtime/count/module.h"

/* The distance from the counter section to this thread's shard, plus ABI_ATTACHED; 0 before the
 * thread has one. A library may be loaded when static TLS has run out, so it must not demand any.
 */
#ifndef ARCTALLY_SHARED
__attribute__((tls_model("local-exec")))
#endif
__thread uint64_t thread_offset __asm__("__arctally_thread");

static uint64_t offset_of(const struct shard *shard)
{
    return (uintptr_t)shard->counters - (uintptr_t)module_counters();
}

/* What portable code calls when it finds thread_offset 0. */
uint64_t attach_from_code(void) __asm__("__arctally_attach");
uint64_t attach_from_code(void)
{
    const struct shard *shard = shard_attach();
    if (!shard)
        return ABI_ATTACHED;
    thread_offset = offset_of(shard) + ABI_ATTACHED;
    return thread_offset;
}

#ifdef __x86_64__

#include <cpuid.h>
#include <sys/syscall.h>

enum { ARCH_SET_GS = 0x1001 }; /* From <asm/prctl.h>, which musl-gcc lacks. */

/* Where thread_offset lies from the thread pointer, if that is the same in all threads. While it is
 * 0, compiled code reads the thread pointer itself, which looks like no shard, and calls `enter`.
 */
intptr_t slot __asm__("__arctally_slot");

/* What %gs holds, for x86_64.S. */
#ifndef ARCTALLY_SHARED
__attribute__((tls_model("local-exec"))) __thread uint64_t gs_base __asm__("__arctally_gs");
static bool uses_gs;
#endif

/* For threads with no slot. Entries are hints: the shard says whose it is. */
enum { RECENT_BITS = 10 };
static struct shard *recent[1 << RECENT_BITS];

static struct shard **recent_entry(uintptr_t thread)
{
    return &recent[thread * ABI_HASH >> (64 - RECENT_BITS)];
}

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

bool threads_start(void)
{
#ifndef ARCTALLY_SHARED
    uses_gs = module_uses_gs();
#endif
    slot = find_slot();
    return slot != 0;
}

void thread_bind(struct shard *shard)
{
    uint64_t offset = offset_of(shard);
    if (slot)
        *(uint64_t *)(thread_pointer() + (uintptr_t)slot) = offset + ABI_ATTACHED;
    else
        __atomic_store_n(recent_entry(thread_pointer()), shard, __ATOMIC_RELEASE);
#ifndef ARCTALLY_SHARED
    /* A new thread inherits its creator's base, so only the first can count on its being 0. */
    static bool ever_bound;
    if (uses_gs && (offset || ever_bound)) {
        long result = SYS_arch_prctl;
        __asm__ volatile("syscall"
                         : "+a"(result)
                         : "D"(ARCH_SET_GS), "S"(offset)
                         : "rcx", "r11", "memory");
        if (result == 0)
            gs_base = offset;
    }
    ever_bound = true;
#endif
}

static void *attach(void *unused)
{
    (void)unused;
    return shard_attach();
}

/* From x86_64.S: turns an address in the counter section into one in this thread's shard. */
uintptr_t enter(uintptr_t counters) __asm__("__arctally_enter_slowly");
uintptr_t enter(uintptr_t counters)
{
    uintptr_t thread = thread_pointer();
    const struct shard *shard =
        slot ? NULL : __atomic_load_n(recent_entry(thread), __ATOMIC_ACQUIRE);
    if (!shard || shard->thread_pointer != thread)
        shard = thread_call_preserving(attach, NULL);
    return shard ? counters + offset_of(shard) : counters;
}

#else

bool threads_start(void)
{
    return true;
}

void thread_bind(struct shard *shard)
{
#ifdef ARCTALLY_SHARED
    (void)shard; /* A first use of dynamic TLS may call malloc, so that is left to compiled code. */
#else
    thread_offset = offset_of(shard) + ABI_ATTACHED;
#endif
}

/* Portable code makes ordinary calls, and has saved what it needs. */
void *thread_call_preserving(void *(*function)(void *), void *argument)
{
    return function(argument);
}

#endif
