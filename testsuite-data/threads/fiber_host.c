/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Runs fiber_library.cc's work() in a fiber, each of its four stretches on a new thread. The thread
 * that the fiber has left runs the same code meanwhile, so hot() is called 80,000,000 times. */
#include <pthread.h>
#include <stddef.h>
#include <ucontext.h>

void work(void (*yield)(void));
void work_alongside(void);

static ucontext_t fiber, home;
static char stack[1 << 18];
static int is_finished;

static void yield(void)
{
    swapcontext(&fiber, &home);
}

static void body(void)
{
    work(yield);
    is_finished = 1;
    yield();
}

static void *resume(void *unused)
{
    pthread_t next;
    swapcontext(&home, &fiber);
    int goes_on = !is_finished && pthread_create(&next, NULL, resume, NULL) == 0;
    work_alongside();
    if (goes_on)
        pthread_join(next, NULL);
    return unused;
}

int main(void)
{
    getcontext(&fiber);
    fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    makecontext(&fiber, body, 0);
    resume(NULL);
}
