/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Whole numbers: units, rounding, and decimal text. No locale applies. Async-signal-safe. */
#ifndef ARCTALLY_BASE_NUMBER_H
#define ARCTALLY_BASE_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

enum { MS_PER_SECOND = 1000, NS_PER_MS = 1000 * 1000, NS_PER_SECOND = 1000 * NS_PER_MS };

static inline uint64_t round_up(uint64_t size, uint64_t unit)
{
    return (size + unit - 1) / unit * unit;
}

static inline bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

/* Reads the digits at `*text` and moves past them. Returns -1 if there are none, or if the number
 * is above `most`. */
static inline int64_t decimal_read(const char **text, int64_t most)
{
    int64_t number = 0;
    bool fits = is_digit(**text);
    for (; is_digit(**text); ++*text)
        fits = fits && !__builtin_mul_overflow(number, 10, &number) &&
               !__builtin_add_overflow(number, **text - '0', &number);
    return fits && number <= most ? number : -1;
}

#endif
