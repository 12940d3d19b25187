/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Local functions of every shape. In a library, most get their shard from their caller. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define LOCAL static __attribute__((noinline))
#define UNCOUNTED __attribute__((no_profile_instrument_function))

static volatile int sink;

LOCAL int leaf(int n)
{
    return n % 3 ? sink : n;
}

LOCAL int odd(int n);

LOCAL int even(int n)
{
    return n ? odd(n - 1) : leaf(sink);
}

LOCAL int odd(int n)
{
    return n ? even(n - 1) : 1;
}

LOCAL int count_down(int n, int sum)
{
    return n ? count_down(n - 1, sum + leaf(n)) : sum;
}

LOCAL int sum_of(int count, ...)
{
    va_list numbers;
    int sum = 0;
    va_start(numbers, count);
    while (count--)
        sum += leaf(va_arg(numbers, int));
    va_end(numbers);
    return sum;
}

/* Realigning such a frame takes a register of its own. */
LOCAL int aligned_frame(int a, int b, int c, int d, int e, int f, int on_stack)
{
    _Alignas(64) char block[64];
    char *room = __builtin_alloca((size_t)a + 2);
    snprintf(block, sizeof block, "%d", b + c + d + e + f);
    snprintf(room, (size_t)a + 2, "%d", on_stack);
    return leaf((int)(strlen(block) + strlen(room)));
}

LOCAL UNCOUNTED int between(int n)
{
    return leaf(n) + even(n);
}

LOCAL int aliased(int n)
{
    return n > 2 ? leaf(n) : 0;
}

static int other_name(int n) __attribute__((alias("aliased")));

LOCAL int pointed_to(int n)
{
    return leaf(n) + 1;
}

static int (*volatile pointer)(int) = pointed_to;

UNCOUNTED int main(int argc, char **argv)
{
    (void)argv;
    int total = 0;
    for (int i = argc; i < 40; i++)
        total += between(i) + count_down(i, 0) + sum_of(2, i, total) + aliased(i) + other_name(i) +
                 aligned_frame(i, i + 1, i + 2, i + 3, i + 4, i + 5, total) + pointer(i) +
                 pointed_to(total);
    return printf("%d\n", total) < 0;
}
