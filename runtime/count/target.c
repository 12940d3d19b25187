/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Built with general registers only: see thread_call_preserving. */
#include "runtime/count/target.h"

#include "format/abi.h"
#include "runtime/count/shard.h"

typedef uint32_t loose_u32 __attribute__((aligned(1), may_alias));

/* -fpatchable-function-entry may put no-ops between the tag and the function. */
enum { MOST_NOPS = 64 };
#ifdef __x86_64__
typedef uint8_t nop;
#define NOP 0x90
#else
typedef uint32_t nop;
#define NOP 0xd503201f
#endif

static bool is_code(uintptr_t address, size_t size)
{
    return registry_is_code(own_shards->registry, address, size);
}

static uint32_t tag_before(uintptr_t address)
{
    const size_t size = 2 * sizeof(uint32_t);
    for (unsigned nops = 0; nops <= MOST_NOPS && is_code(address - size, size); nops++) {
        const loose_u32 *tag = (const loose_u32 *)(address - size);
        if (tag[0] == ABI_TAG)
            return tag[1];
        address -= sizeof(nop);
        if (*(const nop *)address != NOP)
            break;
    }
    return 0;
}

/* In an executable that is not PIE, the address of a library's function is its entry in the PLT.
 * Returns the word that such an entry jumps through, or null. */
static const uintptr_t *jump_slot(uintptr_t address)
{
    if (!is_code(address, 16))
        return NULL;
#ifdef __x86_64__
    const uint8_t *code = (const uint8_t *)address;
    if (*(const loose_u32 *)code == 0xfa1e0ff3) /* endbr64 */
        code += 4;
    if (code[0] == 0x41 && code[1] == 0xbb) /* mov $index, %r11d */
        code += 6;
    else if (code[0] == 0xf2) /* bnd */
        code++;
    if (code[0] == 0xff && code[1] == 0x25) /* jmp *slot(%rip) */
        return (const uintptr_t *)(code + 6 + (int32_t) * (const loose_u32 *)(code + 2));
#elif defined __aarch64__
    const loose_u32 *code = (const loose_u32 *)address;
    if (code[0] == 0xd503245f) /* bti c */
        code++;
    /* adrp x16, page; ldr x17, [x16, offset] */
    if ((code[0] & 0x9f00001f) == 0x90000010 && (code[1] & 0xffc003ff) == 0xf9400211) {
        uint32_t pages = (code[0] >> 5 & 0x7ffff) << 2 | (code[0] >> 29 & 3);
        intptr_t distance = (intptr_t)((int32_t)(pages << 11) >> 11) * 4096;
        return (const uintptr_t *)(((uintptr_t)code & ~(uintptr_t)4095) + (uintptr_t)distance) +
               (code[1] >> 10 & 0xfff);
    }
#endif
    return NULL;
}

uint32_t target_id(uintptr_t address)
{
    uint32_t id = tag_before(address);
    const uintptr_t *slot = id ? NULL : jump_slot(address);
    if (!slot)
        return id;
    id = tag_before(*slot);
    /* Until its first call, a lazy entry leads back into the PLT. */
    return id || !is_code(*slot, 1) ? id : ABI_ID_PENDING;
}
