/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A line that ends in "// TAKEN/ALL" has so many outcomes of written decisions, and no other line
 * has any. */
#include <setjmp.h>
#include <stdlib.h>

// clang-format off
// NOLINTBEGIN
#define CLAMP(value) do { if ((value) < 0) (value) = 0; if ((value) > 9) (value) = 9; } while (0)

static jmp_buf escape;
static volatile int seen;

static int is_odd(int value)
{
    seen++;
    return value & 1;
}

static int conditions(int a, int b)
{
    if (is_odd(a) && is_odd(b)) // 3/4
        seen++;
    if (is_odd(a) || // 2/2
        is_odd(b)) // 1/2
        seen++;
    CLAMP(seen); // 3/4
    return is_odd(a) ? is_odd(b) : seen; // 2/2
}

static int choose(int value)
{
    switch (value) { // 2/3
    case 1:
        return is_odd(value);
    case 2:
        seen = 2;
        break;
    }
    return seen;
}

static void never(int value)
{
    while (is_odd(value--)) // 0/2
        abort();
}

int main(int argc, char **argv)
{
    if (setjmp(escape)) // 2/2
        return 0;
    conditions(argc, argc);
    conditions(argc + 1, argc);
    for (int i = argc; i < 4; i += 2) // 2/2
        choose(i);
    if (argv[1]) // 1/2
        never(argc);
    longjmp(escape, 1);
}
// NOLINTEND
