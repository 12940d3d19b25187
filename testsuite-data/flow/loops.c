/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Ordinary control flow: loops of every shape, switches, recursion and tail calls. */
#include <stdio.h>

enum { SIZE = 257 };

static int numbers[SIZE];

static int classify(int value)
{
    switch (value % 9) {
    case 0:
        value *= 3;
        /* fall through */
    case 1:
    case 2:
        return value + 1;
    case 5:
        break;
    case 7:
        return value > 100 && value % 2 ? -1 : -2;
    default:
        value -= 4;
    }
    return value;
}

__attribute__((noinline)) static long sum_vectorised(const int *values, int count)
{
    long sum = 0;
    for (int i = 0; i < count; i++)
        sum += values[i] > 40 ? values[i] : 1;
    return sum;
}

static int find_pair(int wanted)
{
    for (int i = 0; i < SIZE; i++) {
        if (numbers[i] < 0)
            continue;
        for (int j = i; j < SIZE; j++) {
            if (numbers[i] + numbers[j] == wanted)
                return i;
            if (numbers[j] > 2 * wanted)
                break;
        }
    }
    return -1;
}

/* A loop with two ways in. */
static int irreducible(int steps)
{
    int total = 0;
    if (steps % 2)
        goto odd;
    while (steps > 0) {
        total += steps--;
    odd:
        total ^= steps--;
    }
    return total;
}

static int is_odd(unsigned n);

static int is_even(unsigned n)
{
    return n == 0 ? 1 : is_odd(n - 1);
}

static int is_odd(unsigned n)
{
    return n == 0 ? 0 : is_even(n - 1);
}

static int fibonacci(int n)
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

/* Counters make these two write memory after all. */
__attribute__((const, noinline)) static int square(int n)
{
    return n < 0 ? 0 : n * n;
}

__attribute__((pure)) static int lookup(int i)
{
    return i < SIZE ? numbers[i] : 0;
}

int never_called(int n)
{
    while (n % 7)
        n += classify(n);
    return n;
}

int main(int argc, char **argv)
{
    long total = 0;
    for (int i = 0; i < SIZE; i++)
        numbers[i] = classify(i * argc);
    for (int i = 0; i < 40; i++) {
        total += sum_vectorised(numbers, i * 6) + find_pair(i * 11) + irreducible(i);
        total += is_even(i) + square(i - 5) + lookup(i * 9);
    }
    printf("%ld %d\n", total, fibonacci(15 + argc));
    return 0;
}
