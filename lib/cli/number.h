/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Numbers on a command line. Each function takes the whole text or fails, in any locale. */
#ifndef ARCTALLY_CLI_NUMBER_H
#define ARCTALLY_CLI_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

struct ratio {
    int64_t numerator, denominator;
};

/* Decimal digits, for a value from `least` to `most`. */
bool number_parse(const char *text, int64_t least, int64_t most, int64_t *number);

/* "3", "0.25" or "1/4", exactly. Never negative. */
bool number_parse_ratio(const char *text, struct ratio *ratio);

/* "1 file", "2 files": printf("%zu file%s", count, plural(count)) */
static inline const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

/* Compares two numbers as qsort expects. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

#endif
