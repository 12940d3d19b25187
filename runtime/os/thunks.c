/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/os/thunks.h"

#include "runtime/os/log.h"
#include "runtime/os/machine.h"

#ifdef __x86_64__

#define THUNKS 256
#define THUNK_SIZE 8
#define TEXT(number) QUOTE(number)
#define QUOTE(number) #number

__attribute__((used)) static struct pair {
    void *handler, *target;
} pairs[THUNKS] __asm__("thunk_pairs");

/* Each puts its number in %al, which means nothing to a handler with a fixed list of parameters. */
extern const char code[THUNKS][THUNK_SIZE] __asm__("thunks") __attribute__((visibility("hidden")));
/* clang-format off */
__asm__(".pushsection .text.thunks, \"ax\"\n"
        ".balign " TEXT(THUNK_SIZE) "\n"
        ".type thunks, @function\n"
        "thunks:\n"
        "    .cfi_startproc\n"
        "    .set .Lnumber, 0\n"
        "    .rept " TEXT(THUNKS) "\n"
        "    mov $.Lnumber, %al\n"
        "    jmp 1f\n"
        "    .balign " TEXT(THUNK_SIZE) "\n"
        "    .set .Lnumber, .Lnumber + 1\n"
        "    .endr\n"
        "1:  movzbl %al, %eax\n"
        "    shl $4, %eax\n"
        "    lea thunk_pairs(%rip), %r11\n"
        "    movq 8(%r11,%rax), %xmm0\n"
        "    jmp *(%r11,%rax)\n"
        "    .cfi_endproc\n"
        ".size thunks, . - thunks\n"
        ".popsection");
/* clang-format on */

/* Takes the pair if its target is still `seen`, or if another thread has just given it ours. */
static bool claim(struct pair *pair, void *seen, void *target)
{
    return __atomic_compare_exchange_n(&pair->target, &seen, target, false, __ATOMIC_RELAXED,
                                       __ATOMIC_RELAXED) ||
           seen == target;
}

/* Returns the number of the target's thunk, or THUNKS. */
static size_t find(void *target)
{
    for (size_t i = 0; i < THUNKS; i++)
        if (claim(&pairs[i], NULL, target))
            return i;
    for (size_t i = 0; i < THUNKS; i++) {
        void *seen = __atomic_load_n(&pairs[i].target, __ATOMIC_RELAXED);
        if (!machine_can_read((uintptr_t)seen) && claim(&pairs[i], seen, target))
            return i; /* Its library was unloaded. */
    }
    return THUNKS;
}

void *thunk_of(const void *target)
{
    for (size_t i = 0; i < THUNKS && pairs[i].target; i++)
        if (pairs[i].target == target)
            return (void *)code[i];
    return NULL;
}

void *thunk_for(void *handler, void *target)
{
    if (!target || (uintptr_t)target - (uintptr_t)code < sizeof code)
        return target;
    size_t number = find(target);
    if (number < THUNKS) {
        __atomic_store_n(&pairs[number].handler, handler, __ATOMIC_RELEASE);
        return (void *)code[number];
    }
    log_error(0,
              "threads may lose counts, since more than %d functions start them from outside the "
              "program; compile it with --addressing=tls",
              THUNKS);
    return target;
}

#endif
