/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* System calls that go straight to the kernel: SYSTEM(close, fd).
 *
 * The runtime lives in someone else's program, which may wrap, mock or replace any function of
 * libc. These calls pass by all of that. They leave errno alone, are no cancellation points, use
 * general registers only, and are async-signal-safe. A failure is a negated errno value. */
#ifndef ARCTALLY_BASE_SYSTEM_H
#define ARCTALLY_BASE_SYSTEM_H

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/syscall.h>

/* Most calls have at most three arguments, and then the other registers need no loading. */
__attribute__((always_inline)) static inline long
system_call(long number, bool is_short, long a, long b, long c, long d, long e, long f)
{
#if defined __x86_64__
    if (is_short) {
        __asm__ volatile("syscall"
                         : "+a"(number)
                         : "D"(a), "S"(b), "d"(c)
                         : "rcx", "r11", "memory");
        return number;
    }
    register long r10 __asm__("r10") = d, r8 __asm__("r8") = e, r9 __asm__("r9") = f;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                     : "rcx", "r11", "memory");
    return number;
#elif defined __aarch64__
    (void)is_short;
    register long x8 __asm__("x8") = number, x0 __asm__("x0") = a, x1 __asm__("x1") = b;
    register long x2 __asm__("x2") = c, x3 __asm__("x3") = d, x4 __asm__("x4") = e;
    register long x5 __asm__("x5") = f;
    __asm__ volatile("svc 0"
                     : "+r"(x0)
                     : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5)
                     : "memory");
    return x0;
#else
#error "arctally runs on x86-64 and aarch64"
#endif
}

#define SYSTEM(...) SYSTEM_PADDED(SYS_##__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
#define SYSTEM_PADDED(number, a, b, c, d, e, f, ...)                                      \
    system_call(number, sizeof #__VA_ARGS__ <= sizeof "0, 0, 0, 0", (long)(a), (long)(b), \
                (long)(c), (long)(d), (long)(e), (long)(f))

/* The same, repeated while a signal interrupts it. */
#define SYSTEM_RETRY(...)                                                                   \
    ({                                                                                      \
        long result_;                                                                       \
        while ((result_ = SYSTEM_PADDED(SYS_##__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)) == -EINTR) \
            continue;                                                                       \
        result_;                                                                            \
    })

/* The errno value in a result, or 0. An address can look negative, but never this small. */
static inline int system_error(long result)
{
    return (unsigned long)result > -4096UL ? (int)-result : 0;
}

/* Nanoseconds since 1970, and on a clock that nobody sets. */
int64_t system_time(void);
int64_t system_uptime(void);

/* Never 0. It differs even between processes with one pid, host name and clock. */
uint64_t system_random(void);

#endif
