/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The function whose calls the cases count. A case's first comment gives the true figure. */
#ifndef HOT_H
#define HOT_H

#ifdef SINK_IS_PER_THREAD /* For ThreadSanitizer. */
static __thread volatile long sink;
#else
static volatile long sink;
#endif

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
