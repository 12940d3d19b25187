/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hot = 1000: stores through a null pointer; must still die of SIGSEGV. */
#include "hot.h"

int main(void)
{
    run(1000);
    volatile int *volatile p = 0;
    *p = 1;
    return 1;
}
