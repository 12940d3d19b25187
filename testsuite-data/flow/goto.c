/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Edges that cannot be split: computed goto, asm goto, and goto out of a nested function. */
#include <stdio.h>

enum { ADD, DOUBLE, SKIP_IF_ODD, REPEAT, STOP };

static long interpret(const unsigned char *program, int rounds)
{
    static const void *const handlers[] = {&&add, &&twice, &&skip_if_odd, &&repeat, &&stop};
    const unsigned char *next = program;
    long value = 0;

    goto *handlers[*next++];
add:
    value += rounds;
    goto *handlers[*next++];
twice:
    value = value * 2 % 1001;
    goto *handlers[*next++];
skip_if_odd:
    if (value & 1)
        next++;
    goto *handlers[*next++];
repeat:
    if (--rounds > 0)
        next = program;
    goto *handlers[*next++];
stop:
    return value;
}

static int jump_in_asm(int value)
{
#ifdef __x86_64__
    __asm__ goto("testl $3, %0; jz %l1" : : "r"(value) : "cc" : taken);
#else
    __asm__ goto("" : : : : taken);
#endif
    return 1;
taken:
    return 5;
}

static int search(int wanted)
{
#ifndef __clang__ /* The linter knows no nested functions. */
    __label__ found;
    __attribute__((noinline)) void visit(int value)
    {
        if (value == wanted)
            goto found;
    }
    for (int i = 0; i < 10; i++)
        visit(i * i);
    return 0;
found:
#endif
    return 1;
}

int main(void)
{
    static const unsigned char program[] = {ADD, SKIP_IF_ODD, DOUBLE, ADD, REPEAT, STOP};
    long total = 0;
    for (int i = 0; i < 30; i++)
        total += interpret(program, i) + jump_in_asm(i) + search(i);
    printf("%ld\n", total);
    return 0;
}
