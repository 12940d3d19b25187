/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Calls of every kind, in known numbers. Link with stock.c. Usage: shop [SALES [RESTOCKS]] */
#include "shop.h"

#include <stdlib.h>

static long cash(long price)
{
    return price;
}

static long card(long price)
{
    return price + 1;
}

/* stock.c has another of this name. */
static long check(long price)
{
    return clamp(price);
}

static int is_odd(int number);

static int is_even(int number)
{
    return number == 0 ? 1 : is_odd(number - 1);
}

static int is_odd(int number)
{
    return number == 0 ? 0 : is_even(number - 1);
}

long refund(long price)
{
    return -price;
}

static long sell(long sales)
{
    long (*const ways[])(long) = {cash, card, card, labs};
    long total = 0;
    for (long sale = 0; sale < sales; sale++) {
        total += ways[sale % 4](sale); /* pay */
        if (sale % 10 == 0)            /* rarely */
            total += check(sale) + check(total);
    }
    return total;
}

int main(int argc, char **argv)
{
    long total = sell(argc > 1 ? strtol(argv[1], NULL, 10) : 1000);
    total += restock(argc > 2 ? strtol(argv[2], NULL, 10) : 30);
    if (total < 0)
        abort();
    return !is_even(10);
}
