/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hot = 1000: calls exit(0) ten frames deep. */
#include <stdlib.h>

#include "hot.h"

__attribute__((noinline)) static void down(int depth)
{
    run(100);
    if (depth == 1)
        exit(0);
    down(depth - 1);
    sink++;
}

int main(void)
{
    down(10);
    return 1;
}
