/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A program in several releases: each macro in capitals makes one edit. Of 100000 items, 90000 go
 * to often() and 10000 to seldom(). The functions of marks.c show where GCC thinks the counts are.
 */
#include "marks.h"

#include <string.h>

#ifndef MOVED
#include "sort_item.h"
#endif

#ifdef NEW_FUNCTION
static __attribute__((noinline)) void polish(int item)
{
    for (int i = 0; i < item % 50; i++)
        added();
}
#endif

static __attribute__((noinline)) void report_error(int item)
{
    if (item & 1)
        never();
}

static int twice(int value)
{
    return 2 * value;
}

static int thrice(int value)
{
    return 3 * value;
}

__attribute__((noinline)) int convert(int (*function)(int), int item, int divisor, size_t size)
{
#ifdef SMALLER_BUFFER
    static char buffer[4];
#else
    static char buffer[64];
#endif
#ifdef NEW_BRANCH
    if (item == extra_item)
        added();
#endif
    memcpy(buffer, text, size);
    use(buffer);
    return function(item) / divisor;
}

int main(void)
{
    for (int item = 0; item < 100000; item++) {
        sort_item(item);
        total += convert(item % 64 ? twice : thrice, item, usual_divisor, usual_size);
#if defined NEW_FUNCTION && !defined ONCE
        polish(item);
#endif
#ifdef NEW_CALL
        report_error(item);
#endif
    }
#ifdef ONCE
    polish(extra_item);
#endif
    if (total == 1)
        report_error((int)total);
    return 0;
}
