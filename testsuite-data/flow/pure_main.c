/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Calls to a pure function in another object, which meet only after late inlining. */
#include <stdio.h>

__attribute__((pure)) int weight(const int *number);

static inline int mix(const int *number, int bits)
{
    int sum = weight(number);
    if (bits & 2)
        sum *= 3;
    if (bits & 4)
        sum ^= 77;
    if (bits & 8)
        sum += bits * bits;
    if (bits & 16)
        sum -= 9;
    return sum;
}

int twice(const int *number, int bits)
{
    return mix(number, bits) + mix(number, bits + 1);
}

int main(int argc, char **argv)
{
    (void)argv;
    int sum = 0;
    for (int i = 0; i < 100 * argc; i++)
        sum += twice(&argc, i);
    printf("%d\n", sum);
    return 0;
}
