/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The hot function of sorter.c. With MOVED, it is compiled into marks.c. */
#ifdef WRAPPED
void sort_checked_item(int item);

__attribute__((noipa)) void sort_item(int item)
{
    sort_checked_item(item);
}
#define SORT_ITEM sort_checked_item
#else
#define SORT_ITEM sort_item
#endif

#ifdef EXTRACTED
static __attribute__((noinline)) void choose(int item)
{
    if (item % 10 != 0)
        often();
    else
        seldom();
}
#endif

__attribute__((noipa)) void SORT_ITEM(int item)
{
#ifndef REMOVED_BRANCH
    if (item % 1000 == 7)
        rarely();
#endif
#ifdef NEW_BRANCH
    if (item > extra_item)
        added();
#endif
#if defined EXTRACTED
    choose(item);
#elif defined SWAPPED_ARMS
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
