/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* What compiled code calls when it does not know its thread's shard.
 *
 * Built with general registers only: see thread_call_preserving. */
#include "format/abi.h"
#include "runtime/count/addressing.h"
#include "runtime/count/shard.h"

/* From portable code, when it finds thread_offset 0. */
uint64_t attach_from_code(void) __asm__("__arctally_attach");
uint64_t attach_from_code(void)
{
    const struct shard *shard = shard_attach(own_shards);
    if (!shard)
        return ABI_ATTACHED;
    thread_offset = addressing_offset_of(shard->counters) + ABI_ATTACHED;
    return thread_offset;
}

#ifdef __x86_64__

/* From x86_64.S: compiled code is about to set the base of %gs. */
void announce_gs_write(void) __asm__("__arctally_announce_gs_write");
void announce_gs_write(void)
{
    const struct registry *registry = own_shards->registry;
    if (own_shards->is_started && registry->before_gs_write)
        registry->before_gs_write();
}

static void *attach(void *shards)
{
    return shard_attach(shards);
}

/* From x86_64.S: turns an address in the counter section into one in this thread's shard. */
uintptr_t enter(uintptr_t counters) __asm__("__arctally_enter_slowly");
uintptr_t enter(uintptr_t counters)
{
    const struct shard *shard = own_shards->knows_owners ? NULL : shard_of_thread(own_shards);
    if (!shard)
        shard = thread_call_preserving(attach, own_shards);
    return shard ? counters + addressing_offset_of(shard->counters) : counters;
}

#endif
