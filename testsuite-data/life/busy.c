/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Threads in branching, recursive code take SIGUSR1 at chance moments. Then the process is killed.
 */
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static __thread char text[256];

static unsigned halve(unsigned number)
{
    return number / 2 + 1;
}

static unsigned triple(unsigned number)
{
    memcpy(text, text + 128, number % 64);
    return 3 * number + 1;
}

static unsigned (*volatile rules[])(unsigned) = {halve, triple};

__attribute__((noinline)) unsigned step(unsigned number, unsigned depth)
{
    for (unsigned i = 0; i < number % 3; i++)
        number += number % (i + depth + 2) ? rules[number & 1](number) : number / (depth + 1);
    return depth ? step(number, depth - 1) ^ step(number + 1, depth / 2) : number;
}

static void *work(void *started)
{
    unsigned number = step(1, 1);
    pthread_barrier_wait(started);
    for (;;)
        number = step(number + 7, 6);
}

int main(void)
{
    enum { THREADS = 3 };
    pthread_t threads[THREADS];
    pthread_barrier_t started;
    pthread_barrier_init(&started, NULL, THREADS + 1);
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, work, &started);
    pthread_barrier_wait(&started);
    for (int i = 0; i < 20; i++) {
        pthread_kill(threads[i % THREADS], SIGUSR1);
        usleep(500);
    }
    raise(SIGUSR1);
    raise(SIGKILL);
}
