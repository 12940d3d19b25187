/* SPDX-License-Identifier: GPL-3.0-or-later */
// Code that is suspended in several ways, and calls hot() after each. See fiber_host.c.
static volatile int sink;

extern "C" {

static __attribute__((noinline)) void hot()
{
    sink = 1;
}

static void spin()
{
    for (int i = 0; i < 10000000; i++)
        hot();
}

static __attribute__((noinline)) void yield_in_local(void (*yield)())
{
    yield();
}

static __attribute__((noinline)) void yield_and_throw(void (*yield)())
{
    yield();
    throw 1;
}

void work_alongside()
{
    spin();
}

void work(void (*yield)())
{
    spin();
    yield();
    spin();
    yield_in_local(yield);
    spin();
    try {
        yield_and_throw(yield);
    } catch (int) {
        spin();
    }
}
}
