/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Works only when told to, so that a test knows what a watcher must see. For each letter that it
 * reads, 'a' or 'b', it calls that function 1000 times, and then prints a line. */
#include <stdio.h>

static volatile long sink;

static void first_phase(void)
{
    for (int i = 0; i < 100; i++)
        sink++;
}

static void second_phase(void)
{
    for (int i = 0; i < 100; i++)
        sink--;
}

int main(void)
{
    for (int letter; (letter = getchar()) != EOF;) {
        for (int i = 0; i < 1000; i++)
            (letter == 'a' ? first_phase : second_phase)();
        puts("done");
        fflush(stdout);
    }
    return 0;
}
