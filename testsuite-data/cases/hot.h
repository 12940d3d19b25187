/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The function whose calls the cases count. A case's first comment gives the true figure. */
#ifndef HOT_H
#define HOT_H

static volatile long sink;

__attribute__((noinline)) void hot(void)
{
    sink++;
}

static void run(long n)
{
    while (n-- > 0)
        hot();
}

#endif
