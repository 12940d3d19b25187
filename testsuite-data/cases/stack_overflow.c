/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hot = 1000: then overflows the stack; must still die of SIGSEGV. */
#include "hot.h"

__attribute__((noinline)) static long down(long depth)
{
    volatile char pad[1024];
    pad[0] = (char)depth;
    if (sink < 0)
        return 0;
    return down(depth + 1) + pad[0];
}

int main(void)
{
    run(1000);
    return (int)down(0);
}
