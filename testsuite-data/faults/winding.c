/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Branches, loops, recursion, inlined calls and each value profile that GCC checks.
 *
 * With no argument it takes a few turns between two SIGSTOPs, for stepper.c. "winding THREADS
 * FLUSHES" flushes that often while threads take turns, and then prints how many they took;
 * "winding THREADS 0 TURNS..." takes just so many, and never flushes. */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define UNCOUNTED __attribute__((noinline, no_profile_instrument_function))

void __gcov_dump(void) __attribute__((weak));

static __thread char text[64];

static unsigned halve(unsigned number)
{
    return number / 2 + 1;
}

static unsigned triple(unsigned number)
{
    memcpy(text, text + 32, number % 4 * 8);
    return 3 * number + 1;
}

static unsigned (*volatile rules[])(unsigned) = {halve, triple};

static inline unsigned reduce(unsigned number, unsigned divisor)
{
    if (number % divisor == 0)
        return number / divisor;
    return rules[number & 1](number);
}

__attribute__((noinline)) unsigned wind(unsigned number, unsigned depth)
{
    for (unsigned i = 0; i < number % 3; i++)
        number += reduce(number, i + depth + 2);
    switch (number % 5) {
    case 0:
        return number;
    case 1:
        number ^= 6;
        break;
    case 3:
        number = reduce(number, 4);
        break;
    }
    return depth ? wind(number, depth - 1) + 1 : number;
}

__attribute__((noinline)) unsigned turn(unsigned number)
{
    return wind(number * 7, 2) % 2 ? wind(number, 1) : 0;
}

static volatile int is_over;
static volatile unsigned sink;

/* Takes up to `*turns` turns, and leaves there how many. */
UNCOUNTED static void *take_turns(void *argument)
{
    unsigned *turns = argument, taken = 0;
    while (taken < *turns && !is_over)
        sink = turn(++taken);
    *turns = taken;
    return NULL;
}

UNCOUNTED static void run_threads(int count, int flushes, char **limits)
{
    pthread_t threads[count];
    unsigned turns[count];
    for (int i = 0; i < count; i++) {
        turns[i] = flushes ? -1U : (unsigned)atol(limits[i]);
        pthread_create(&threads[i], NULL, take_turns, &turns[i]);
    }
    for (int i = 0; i < flushes; i++) {
        usleep(50);
        __gcov_dump();
    }
    is_over = flushes;
    for (int i = 0; i < count; i++) {
        pthread_join(threads[i], NULL);
        printf("%u\n", turns[i]);
    }
}

UNCOUNTED int main(int argc, char **argv)
{
    if (argc > 2) {
        run_threads(atoi(argv[1]), atoi(argv[2]), argv + 3);
    } else {
        raise(SIGSTOP);
        take_turns(&(unsigned){2});
        raise(SIGSTOP);
    }
    return 0;
}
