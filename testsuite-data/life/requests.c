/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Flush and reset on request. Most scenarios end in SIGKILL, so that only a request can have
 * written their counts. */
#include "scenario.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <sys/time.h>

#include "../../include/arctally.h"

void __gcov_dump(void) __attribute__((weak));
void __gcov_reset(void) __attribute__((weak));

static void flush_and_die(void)
{
    arctally_flush();
    raise(SIGKILL);
}

static void play_flush(void)
{
    flush_and_die();
}

static void play_flush_often(void)
{
    for (int i = 0; i < 20; i++) {
        errno = EDOM;
        arctally_flush();
        arctally_flush();
        printf("errno %d\n", errno);
        run(10);
    }
}

static void play_reset(void)
{
    errno = EDOM;
    arctally_reset();
    printf("errno %d\n", errno);
    run(10);
}

static void play_reset_keeps_what_was_flushed(void)
{
    arctally_flush();
    run(100);
    arctally_reset();
    arctally_reset();
    run(10);
}

static void play_reset_reaches_all_threads(void)
{
    in_thread(hot, 0);
    arctally_reset();
    in_thread(hot, 0);
    flush_and_die();
}

static void play_reset_then_crash(void)
{
    arctally_reset();
    run(10);
    fault();
}

static void play_reset_in_child(void)
{
    pid_t child = fork();
    if (child == 0) {
        run(100);
        arctally_reset();
        run(10);
        exit(0);
    }
    await_child(child);
}

static void play_libgcov_names(void)
{
    if (__gcov_dump)
        __gcov_dump();
    run(100);
    if (__gcov_reset)
        __gcov_reset();
    run(10);
    if (__gcov_dump)
        __gcov_dump();
    raise(SIGKILL);
}

static atomic_int interruptions;

static void flush_in_handler(int number)
{
    (void)number;
    arctally_flush(); /* NOLINT(bugprone-signal-handler,cert-sig30-c) */
    interruptions++;
}

/* The timer is set anew each time, so that a slow flush cannot starve the program. */
static void interrupt_often(void (*work)(void))
{
    handle(SIGALRM, flush_in_handler, 0);
    for (int round = 0; round < 30; round++) {
        setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 100 + 7 * round}, NULL);
        while (interruptions == round)
            work();
        run(10);
    }
    flush_and_die();
}

static void allocate(void)
{
    static void *volatile blocks[64];
    static unsigned turn;
    free(blocks[++turn % 64]);
    blocks[turn % 64] = malloc(2000 + turn * 97 % 6000);
}

static void play_handler_interrupts_malloc(void)
{
    in_thread(allocate, 0); /* From now on malloc takes its lock. */
    interrupt_often(allocate);
}

static void play_handler_interrupts_flush(void)
{
    interrupt_often(arctally_flush);
}

static atomic_bool done;

static void *flush_until_done(void *unused)
{
    while (!done)
        arctally_flush();
    return unused;
}

static void *count_and_flush(void *unused)
{
    for (int i = 0; i < 10; i++) {
        run(100000);
        arctally_flush();
    }
    return unused;
}

static void play_threads_flush_while_counting(void)
{
    pthread_t threads[4];
    for (int i = 0; i < 4; i++)
        pthread_create(&threads[i], NULL, count_and_flush, NULL);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
}

static void play_fork_during_flush(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, flush_until_done, NULL);
    for (int i = 0; i < 20; i++) {
        pid_t child = fork();
        run(10);
        if (child == 0)
            _exit(0);
        await_child(child);
    }
    done = true;
    pthread_join(thread, NULL);
}

static void play_crash_during_flush(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, flush_until_done, NULL);
    run(1000000);
    fault();
}

SCENARIOS(SCENARIO(flush, 1000), SCENARIO(flush_often, 1200), SCENARIO(reset, 10),
          SCENARIO(reset_keeps_what_was_flushed, 1010), SCENARIO(reset_reaches_all_threads, 1),
          SCENARIO(reset_then_crash, 10), SCENARIO(reset_in_child, 1010),
          SCENARIO(libgcov_names, 1010), SCENARIO(handler_interrupts_malloc, 1300),
          SCENARIO(handler_interrupts_flush, 1300), SCENARIO(threads_flush_while_counting, 4001000),
          SCENARIO(fork_during_flush, 1400), SCENARIO(crash_during_flush, 1001000))
