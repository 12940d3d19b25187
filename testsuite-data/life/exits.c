/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Each way to exit. */
#include "scenario.h"

#include <err.h>
#include <limits.h>
#include <threads.h>

static void run_100(void)
{
    run(100);
}

static void play_return(void)
{
}

static void play_exit(void)
{
    exit(3);
}

static void play__exit(void)
{
    static char buffer[64];
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    printf("this stays in the buffer");
    _exit(4);
}

static void play__Exit(void)
{
    _Exit(256 + 5);
}

static void play_negative_status(void)
{
    _exit(-1);
}

static void play_quick_exit(void)
{
    at_quick_exit(run_100);
    quick_exit(6);
}

static void play_exit_within_libc(void)
{
    close(STDERR_FILENO);
    errx(7, "gone");
}

static void play_atexit(void)
{
    atexit(run_100);
}

static void play__exit_in_atexit(void)
{
    atexit(play__Exit);
    atexit(run_100);
}

static void leave_from_handler(int number)
{
    run(100);
    _exit(number);
}

static void play__exit_in_handler(void)
{
    handle(SIGUSR1, leave_from_handler, 0);
    raise(SIGUSR1);
}

static void play_exit_in_thread(void)
{
    in_thread(play_exit, 0);
}

static void play__exit_on_least_stack(void)
{
    in_thread(play__Exit, (size_t)PTHREAD_STACK_MIN);
}

static void leave_while_cancelled(void)
{
    pthread_cancel(pthread_self());
    _exit(8);
}

static void play__exit_while_cancelled(void)
{
    in_thread(leave_while_cancelled, 0);
}

static void *outlive(void *first)
{
    pthread_join(*(pthread_t *)first, NULL);
    run(100);
    return NULL;
}

static void play_last_thread_returns(void)
{
    static pthread_t first, second;
    first = pthread_self();
    pthread_create(&second, NULL, outlive, &first);
    pthread_exit(NULL);
}

static pthread_barrier_t all_have_counted;

static void *count_then_leave(void *unused)
{
    run(100);
    pthread_barrier_wait(&all_have_counted);
    _exit(9);
    return unused;
}

static void play_threads_exit_together(void)
{
    pthread_t thread;
    pthread_barrier_init(&all_have_counted, NULL, 8);
    for (int i = 0; i < 7; i++)
        pthread_create(&thread, NULL, count_then_leave, NULL);
    count_then_leave(NULL);
}

static void destroy_key(void *unused)
{
    (void)unused;
    run(100);
}

static int set_key_and_leave(void *unused)
{
    static tss_t key;
    (void)unused;
    tss_create(&key, destroy_key);
    tss_set(key, &key);
    return -7;
}

static void play_c11_thread_destructor(void)
{
    thrd_t thread;
    int result = 0;
    thrd_create(&thread, set_key_and_leave, NULL);
    thrd_join(thread, &result);
    printf("the thread returned %d\n", result);
}

static void play_elsewhere_with_no_environment(void)
{
    clearenv();
    exit(chdir("/"));
}

SCENARIOS(SCENARIO(return, 1000), SCENARIO(exit, 1000), SCENARIO(_exit, 1000),
          SCENARIO(_Exit, 1000), SCENARIO(negative_status, 1000), SCENARIO(quick_exit, 1100),
          SCENARIO(exit_within_libc, 1000), SCENARIO(atexit, 1100), SCENARIO(_exit_in_atexit, 1100),
          SCENARIO(_exit_in_handler, 1100), SCENARIO(exit_in_thread, 1000),
          SCENARIO(_exit_on_least_stack, 1000), SCENARIO(_exit_while_cancelled, 1000),
          SCENARIO(last_thread_returns, 1100), SCENARIO(threads_exit_together, 1800),
          SCENARIO(c11_thread_destructor, 1100), SCENARIO(elsewhere_with_no_environment, 1000))
