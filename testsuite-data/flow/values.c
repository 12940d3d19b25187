/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Work for each value profiler, skewed enough that -fprofile-use acts on it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int increment(int value)
{
    return value + 1;
}

static int negate(int value)
{
    return -value;
}

int halve(int value)
{
    return value / 2;
}

__attribute__((noinline)) int apply(int (*function)(int), int value)
{
    return function(value) + 1;
}

__attribute__((noinline)) int divide(int value, int mostly_seven)
{
    return value / mostly_seven;
}

__attribute__((noinline)) unsigned wrap(unsigned value, unsigned mostly_power_of_two)
{
    return value % mostly_power_of_two;
}

__attribute__((noinline)) unsigned reduce(unsigned mostly_small, unsigned modulus)
{
    return mostly_small % modulus;
}

__attribute__((noinline)) long scale(long value, long signed_divisor)
{
    return value / signed_divisor;
}

__attribute__((noinline)) void copy(char *to, const char *from, size_t mostly_eight)
{
    memcpy(to, from, mostly_eight);
    memset(to + 32, 1, mostly_eight);
}

int main(void)
{
    /* abs is a target that is not instrumented. */
    int (*const rare[])(int) = {negate, halve, abs};
    static _Alignas(64) char to[128], from[128];
    long total = 0;
    for (int i = 0; i < 5000; i++) {
        int odd_one = i % 16 == 5;
        total += apply(odd_one ? rare[i % 3] : increment, i);
        total += divide(i, odd_one ? 1 + i % 5 : 7);
        total += wrap(i * 37, odd_one ? 10 : 1U << i % 6);
        total += reduce(odd_one ? i : i % 20, 21 + i % 9);
        total += scale(i, (i % 4 - 2) * (1L << 33) + 1);
        copy(to + 1 + i % 2, from, odd_one ? i % 7 : 8);
    }
    printf("%ld\n", total + to[34]);
    return 0;
}
