/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Stops for good in the way that argv[1] names. A line that says RAN runs before that, in the way
 * that it names, and one that says NEVER does not run in any. */
#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>

static volatile int ready, sink;
static sigjmp_buf escape;

static void die(int number)
{
    raise(number == SIGVTALRM ? SIGKILL : number);
}

static void escape_from_fault(int number)
{
    siglongjmp(escape, number);
}

static __attribute__((noinline)) void step(void)
{
    sink++;
}

static __attribute__((noinline)) void wait_in_callee(void)
{
    while (!ready)
        sink++; /* RAN callee */
    if (sink)
        sink = 2; /* NEVER */
}

static __attribute__((noinline)) void call_and_wait(void)
{
    sink = 1; /* RAN callee */
    wait_in_callee();
    sink = 3; /* NEVER */
}

static __attribute__((noinline)) void wait_with_calls(void)
{
    sink = 1; /* RAN calls */
    while (!ready)
        step(); /* RAN calls */
    sink = 4;   /* NEVER */
}

static __attribute__((noipa)) void store(volatile int *to)
{
    *to = 1;
}

static __attribute__((noinline)) void crash(void)
{
    store(0);
    if (ready)
        sink = 5; /* NEVER */
    else
        sink = 6; /* NEVER */
}

static __attribute__((noipa)) long overrun(const int *items, long count)
{
    long sum = 0;
    for (long i = 0; i < count; i++)
        sum += items[i] ^ i; /* OVERRUN */
    return sum;
}

int main(int argc, char **argv)
{
    enum { ITEMS = 1 << 16 };
    const char *way = argv[argc - 1];
    int *items = mmap(0, 2 * sizeof(int[ITEMS]), PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(items + ITEMS, sizeof(int[ITEMS]), PROT_NONE);
    if (strcmp(way, "longjmp") == 0) {
        signal(SIGSEGV, escape_from_fault);
        return sigsetjmp(escape, 1) ? 0 : (int)overrun(items, 2 * ITEMS);
    }
    if (strcmp(way, "overrun") == 0)
        return (int)overrun(items, 2 * ITEMS);
    if (strcmp(way, "crash") == 0)
        crash();

    signal(SIGVTALRM, die);
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_usec = 20000}, 0);
    if (strcmp(way, "callee") == 0)
        call_and_wait();
    if (strcmp(way, "calls") == 0)
        wait_with_calls();
    while (!ready)
        sink++; /* RAN main */
    step();     /* NEVER */
    return 0;   /* NEVER */
}
