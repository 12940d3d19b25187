/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* objects.h, for a module with no object from stock GCC. Such an object calls __gcov_init, and so
 * makes the linker take objects.c, which overrides these. */
#include "runtime/stock/objects.h"

__attribute__((weak)) size_t stock_object_count(void)
{
    return 0;
}

__attribute__((weak)) bool stock_object(size_t index, struct stock_object *object)
{
    (void)index, (void)object;
    return false;
}

__attribute__((weak)) bool stock_read(size_t index, struct tally *tally, struct scratch *scratch)
{
    (void)index, (void)tally, (void)scratch;
    return false;
}

__attribute__((weak)) void stock_clear_bits(void)
{
}

__attribute__((weak)) void stock_after_fork(void)
{
}

__attribute__((weak)) void stock_stop(void (*release)(void *, size_t))
{
    (void)release;
}
