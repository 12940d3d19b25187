/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "shop.h"

static long check(long item)
{
    return clamp(item * 7);
}

long restock(long items)
{
    long total = 0;
    for (long item = 0; item < items; item++)
        total += check(item);
    return total;
}
