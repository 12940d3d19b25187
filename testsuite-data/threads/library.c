/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A library for host.c. */
#include "../cases/hot.h"

void *library_work(void *unused)
{
    run(2000000);
    return unused;
}

int library_apply(int (*function)(int), int value)
{
    return function(value) + 1;
}

int library_double(int value)
{
    return 2 * value;
}
