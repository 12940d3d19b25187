/* SPDX-License-Identifier: GPL-3.0-or-later */
/* exit in a callee, with loops open in every frame, and code that runs before and after main. */
#include <stdio.h>
#include <stdlib.h>

static volatile int budget = 1000;

static void spend(int amount)
{
    budget -= amount;
    if (budget < 0)
        exit(0);
}

static void (*volatile spend_indirectly)(int) = spend;

static inline void spend_twice(int amount)
{
    spend(amount);
    if (amount % 2)
        spend_indirectly(1);
}

__attribute__((noinline)) static void walk(int depth)
{
    for (int i = 0; i < 3; i++) {
        if (depth > 0)
            walk(depth - 1);
        else
            spend_twice(i);
    }
}

static void report(void)
{
    for (int i = 0; i < 3; i++)
        printf("%d\n", budget + i);
}

__attribute__((constructor)) static void before_main(void)
{
    if (atexit(report) == 0)
        spend(7);
}

__attribute__((destructor)) static void after_main(void)
{
    if (budget < 0)
        report();
}

int main(void)
{
    for (;;)
        walk(4);
}
