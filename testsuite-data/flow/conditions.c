/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Compound conditions, and a function with more paths than one word has bits. */
#include <pthread.h>
#include <stdio.h>

enum { THREADS = 4, INPUTS = 64 };

static int decide(unsigned bits)
{
    int a = bits & 1, b = bits & 2, c = bits & 4, d = bits & 8;
    if ((a && b) || (c && !d))
        return 1;
    return a || d ? 2 : 3;
}

static int many_paths(unsigned bits)
{
    int total = 0;
    if (bits & 1)
        total += 1;
    if (bits & 2)
        total *= 3;
    if (bits & 4)
        total -= 5;
    if (bits & 8)
        total ^= 7;
    if (bits & 16)
        total += 11;
    if (bits & 32)
        total *= 13;
    if (bits % 3 == 0)
        total++;
    while (total > 40 && bits % 2)
        total /= 2;
    return total;
}

/* Each thread takes paths that no other does. */
static void *work(void *data)
{
    long *slot = data;
    for (unsigned bits = *slot; bits < INPUTS; bits += THREADS)
        *slot += decide(bits) + many_paths(bits);
    return NULL;
}

/* With an argument, the same work is done by threads that run together. */
int main(int argc, char **argv)
{
    pthread_t threads[THREADS];
    long slots[THREADS], total = 0;
    for (int i = 0; i < THREADS; i++) {
        slots[i] = i;
        if (argc > 1)
            pthread_create(&threads[i], NULL, work, &slots[i]);
        else
            work(&slots[i]);
    }
    for (int i = 0; i < THREADS; i++) {
        if (argc > 1)
            pthread_join(threads[i], NULL);
        total += slots[i];
    }
    printf("%ld\n", total);
    return 0;
}
