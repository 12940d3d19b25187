/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Usage: bench label|dump|none TESTS. Each test calls 200 functions, drawn from the whole program.
 * With `dump` it does what libgcov's users do: writes all .gcda files to a folder of the test's
 * own, which spares them the copy, and resets the counters. */
#include <arctally.h>
#include <stdio.h>
#include <stdlib.h>

enum { OBJECTS = 200, FUNCTIONS = 500, CALLS = 200 };

void __gcov_dump(void);
void __gcov_reset(void);

extern int (*const *const objects[OBJECTS])(int);

int main(int argc, char **argv)
{
    unsigned long long state = 1;
    for (long test = 0, count = argc > 2 ? strtol(argv[2], NULL, 10) : 0; test < count; test++) {
        char name[32];
        snprintf(name, sizeof name, "test%ld", test);
        if (*argv[1] == 'l')
            arctally_label(name);
        for (int i = 0; i < CALLS; i++) {
            state = state * 6364136223846793005 + 1442695040888963407;
            objects[(state >> 48) % OBJECTS][(state >> 30) % FUNCTIONS]((int)(state >> 20) & 3);
        }
        if (*argv[1] == 'd') {
            setenv("GCOV_PREFIX", name, 1);
            __gcov_dump();
            __gcov_reset();
        }
    }
    arctally_label(NULL);
    return 0;
}
