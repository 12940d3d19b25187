/* SPDX-License-Identifier: GPL-3.0-or-later */
/* For programs whose threads no ordinary hook sees. Two threads call job(), for hot = 2000.
 *
 * A race would show only now and then, and only on two processors. So each thread also notes the
 * base of %gs, and finish() fails unless both threads' bases and the main thread's all differ. */
#ifndef UNSEEN_H
#define UNSEEN_H

#include <sched.h>
#include <stdio.h>
#include <sys/syscall.h>

#include "../cases/hot.h"

static int started, ended;
static unsigned long bases[2];

static unsigned long base_of_gs(void)
{
    enum { GET_GS = 0x1004 };
    unsigned long base = 0;
    long result = SYS_arch_prctl;
    __asm__ volatile("syscall" : "+a"(result) : "D"(GET_GS), "S"(&base) : "rcx", "r11", "memory");
    return base;
}

static void wait_for_two(int *count)
{
    while (__atomic_load_n(count, __ATOMIC_SEQ_CST) < 2)
        sched_yield();
}

static void job(void)
{
    bases[__atomic_fetch_add(&started, 1, __ATOMIC_SEQ_CST)] = base_of_gs();
    wait_for_two(&started);
    run(1000);
    __atomic_fetch_add(&ended, 1, __ATOMIC_SEQ_CST);
}

static int finish(void)
{
    wait_for_two(&ended);
    if (bases[0] != bases[1] && bases[0] != base_of_gs() && bases[1] != base_of_gs())
        return 0;
    fputs("two threads count in one shard\n", stderr);
    return 1;
}

#endif
