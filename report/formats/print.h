/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Small pieces of output that a report has millions of. They take no lock on the stream, and are
 * several times as fast as fprintf. */
#ifndef ARCTALLY_REPORT_FORMATS_PRINT_H
#define ARCTALLY_REPORT_FORMATS_PRINT_H

#include <stdint.h>
#include <stdio.h>

/* Prints `lead`, then the number. */
static inline void print_number(FILE *out, const char *lead, uint64_t number)
{
    char digits[sizeof "18446744073709551615"], *end = digits + sizeof digits, *first = end;
    do
        *--first = (char)('0' + number % 10);
    while (number /= 10);
    for (; *lead; lead++)
        putc_unlocked(*lead, out);
    for (; first < end; first++)
        putc_unlocked(*first, out);
}

#endif
