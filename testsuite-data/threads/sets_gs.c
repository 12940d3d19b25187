/* SPDX-License-Identifier: GPL-3.0-or-later */
/* set_gs() points %gs somewhere, in the way that a macro chooses. */
#include <asm/prctl.h>
#include <immintrin.h>
#include <sys/syscall.h>
#include <unistd.h>

int arch_prctl(int code, void *address);

static long raw_call(long number, long first, void *second)
{
    register long unused __asm__("r10") = 7;
    __asm__ volatile("syscall"
                     : "+a"(number), "+r"(unused)
                     : "D"(first), "S"(second)
                     : "rcx", "r11", "memory");
    if (unused != 7)
        _exit(3);
    return number;
}

void set_gs(void *base)
{
    if (raw_call(SYS_getpid, ARCH_SET_GS, NULL) != getpid())
        _exit(3);
#if defined BY_SYSCALL
    syscall(SYS_arch_prctl, ARCH_SET_GS, base);
#elif defined BY_ARCH_PRCTL
    arch_prctl(ARCH_SET_GS, base);
#elif defined BY_RAW_CALL
    raw_call(SYS_arch_prctl, ARCH_SET_GS, base);
#elif defined BY_INTRINSIC
    _writegsbase_u64((unsigned long)base);
#elif defined BY_INSTRUCTION
    __asm__ volatile("wrgsbase %0" : : "r"(base));
#endif
}
