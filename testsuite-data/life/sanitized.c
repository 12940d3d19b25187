/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Faults that a sanitizer reports, after which it ends the process in its own way. */
#define SINK_IS_PER_THREAD
#include "scenario.h"

#include <limits.h>

#include "../../include/arctally.h"

static char *volatile block;

static void play_clean(void)
{
    in_thread(hot, 0);
}

static void play_heap_overflow(void)
{
    block = malloc(16);
    sink += block[16]; /* NOLINT(clang-analyzer-core.uninitialized.Assign) */
}

static void lose_blocks(void)
{
    for (int i = 0; i < 100; i++)
        block = malloc(16);
}

static void play_leak(void)
{
    in_thread(lose_blocks, 0);
}

static void play_signed_overflow(void)
{
    volatile int largest = INT_MAX;
    largest++;
}

static int contested;
static int turn;

static void *write_contested(void *unused)
{
    contested = 1;
    __atomic_store_n(&turn, 1, __ATOMIC_RELAXED);
    return unused;
}

static void play_race(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, write_contested, NULL);
    while (!__atomic_load_n(&turn, __ATOMIC_RELAXED))
        usleep(1000);
    sink += contested;
    pthread_join(thread, NULL);
}

static void play_null_pointer(void)
{
    fault();
}

static void play_abort(void)
{
    abort();
}

static void restore_and_raise(int number)
{
    run(100); /* NOLINT(bugprone-signal-handler,cert-sig30-c) */
    signal(number, SIG_DFL);
    raise(number);
}

static void play_terminated(void)
{
    printf("default: %d\n", signal(SIGTERM, restore_and_raise) == SIG_DFL);
    raise(SIGTERM);
    sleep(5);
}

static void play_fork(void)
{
    pid_t child = fork();
    run(10);
    if (child == 0)
        _exit(3);
    await_child(child);
}

static void *count(void *unused)
{
    run(100000);
    arctally_flush();
    return unused;
}

static void play_threads(void)
{
    pthread_t threads[4];
    for (int i = 0; i < 4; i++)
        pthread_create(&threads[i], NULL, count, NULL);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
}

SCENARIOS(SCENARIO(clean, 1001), SCENARIO(heap_overflow, 1000), SCENARIO(leak, 1000),
          SCENARIO(signed_overflow, 1000), SCENARIO(race, 1000), SCENARIO(null_pointer, 1000),
          SCENARIO(abort, 1000), SCENARIO(terminated, 1100), SCENARIO(fork, 1020),
          SCENARIO(threads, 401000))
