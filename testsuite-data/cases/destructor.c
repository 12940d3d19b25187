/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hot = 1110: 1000 in main, 100 in a destructor function, 10 in one of priority 101. */
#include "hot.h"

__attribute__((destructor)) static void late(void)
{
    run(100);
}
__attribute__((destructor(101))) static void later(void)
{
    run(10);
}

int main(void)
{
    run(1000);
    return 0;
}
