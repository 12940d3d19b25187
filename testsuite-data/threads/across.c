/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Indirect calls from this program into library.c, and from there back. */
#include <stdio.h>

int library_apply(int (*function)(int), int value);
int library_double(int value);

static int triple(int value)
{
    return 3 * value;
}

int main(void)
{
    int total = 0;
    for (int i = 0; i < 100; i++) {
        int (*volatile function)(int) = i % 5 ? library_double : triple;
        total += function(i) + library_apply(function, i);
    }
    printf("%d\n", total);
    return 0;
}
