/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/number.h"

#include <string.h>

/* Appends digits to `number`. Returns how many, or 0 if it overflows. */
static size_t read_digits(const char **text, int64_t *number)
{
    size_t count = strspn(*text, "0123456789");
    for (size_t i = 0; i < count; i++)
        if (__builtin_mul_overflow(*number, 10, number) ||
            __builtin_add_overflow(*number, (*text)[i] - '0', number))
            return 0;
    *text += count;
    return count;
}

bool number_parse(const char *text, int64_t least, int64_t most, int64_t *number)
{
    *number = 0;
    return read_digits(&text, number) && !*text && *number >= least && *number <= most;
}

bool number_parse_ratio(const char *text, struct ratio *ratio)
{
    *ratio = (struct ratio){0, 1};
    size_t digits = read_digits(&text, &ratio->numerator);
    if (digits && *text == '/')
        return number_parse(text + 1, 1, INT64_MAX, &ratio->denominator);
    if (*text == '.') {
        text++;
        for (size_t places = read_digits(&text, &ratio->numerator); places; places--, digits++)
            if (__builtin_mul_overflow(ratio->denominator, 10, &ratio->denominator))
                return false;
    }
    return digits && !*text;
}
