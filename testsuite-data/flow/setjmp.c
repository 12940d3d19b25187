/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Calls that return twice or never: longjmp in all its forms, and coroutines on other stacks. */
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>

static jmp_buf plain;
static sigjmp_buf from_handler;
static void *builtin[5];
static volatile int total;

static void descend(int depth, int jump)
{
    if (depth > 0)
        descend(depth - 1, jump);
    else if (jump)
        longjmp(plain, jump);
    total += depth;
}

static void leave_loop(int limit)
{
    for (int i = 0; i < 50; i++) {
        total++;
        descend(i % 3, i == limit);
    }
}

static int compare_or_leave(const void *left, const void *right)
{
    if (*(const int *)left == 3)
        longjmp(plain, 1);
    return *(const int *)left - *(const int *)right;
}

static void leave_through_libc(void)
{
    int values[] = {9, 4, 7, 1, 3, 8, 2};
    if (setjmp(plain) == 0)
        qsort(values, sizeof values / sizeof *values, sizeof *values, compare_or_leave);
    total++;
}

static void on_signal(int number)
{
    siglongjmp(from_handler, number);
}

static void leave_handler(int round)
{
    signal(SIGUSR1, on_signal);
    if (sigsetjmp(from_handler, 1) == 0 && round % 2)
        raise(SIGUSR1);
    total++;
}

__attribute__((noinline)) static void jump_builtin(int round)
{
    if (round % 3)
        __builtin_longjmp(builtin, 1);
}

static void use_builtin(int round)
{
    if (__builtin_setjmp(builtin) == 0)
        jump_builtin(round);
    else
        total += 2;
}

static ucontext_t caller, generator;

/* It is left suspended. */
static void generate(void)
{
    for (int i = 0;; i++) {
        if (i % 2)
            total++;
        swapcontext(&generator, &caller);
    }
}

static void switch_stacks(void)
{
    static char stack[1 << 16];
    getcontext(&generator);
    generator.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    makecontext(&generator, generate, 0);
    for (int i = 0; i < 9; i++)
        swapcontext(&caller, &generator);
}

int main(void)
{
    for (volatile int round = 0; round < 20; round++) {
        if (setjmp(plain) == 0)
            leave_loop(round * 4);
        else
            total--;
        leave_handler(round);
        use_builtin(round);
    }
    leave_through_libc();
    switch_stacks();
    printf("%d\n", total);
    return 0;
}
