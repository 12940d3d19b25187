/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Has a top-N site that sees the number of calls, and an indirect call. -DEDITED changes it. */
static volatile long sink = 1000;

__attribute__((noinline)) void hot(long divisor)
{
    sink += sink / divisor % 2;
#ifdef EDITED
    if (sink == divisor)
        sink++;
#endif
}

__attribute__((noinline)) void cold(long calls)
{
    sink += calls;
}

void (*volatile finish)(long) = cold;

void work(long calls)
{
    for (long i = 0; i < calls; i++)
        hot(calls);
    finish(calls);
}
