/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The hot function of sorter.c. With MOVED, it is compiled into marks.c. */
__attribute__((noipa)) void sort_item(int item)
{
#ifndef REMOVED_BRANCH
    if (item % 1000 == 7)
        rarely();
#endif
#ifdef NEW_BRANCH
    if (item > extra_item)
        added();
#endif
#if defined SWAPPED_ARMS
    if (item % 10 == 0)
        seldom();
    else
        often();
#elif defined REVERSED_TEST
    if (item % 10 == 0)
        often();
    else
        seldom();
#else
    if (item % 10 != 0)
        often();
    else
        seldom();
#endif
#ifdef NEW_STATEMENT
    total ^= item;
#endif
    for (int i = 0; i < (item & 3); i++)
        looping();
}
