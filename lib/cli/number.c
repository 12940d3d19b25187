/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/number.h"

#include "base/number.h"

bool number_parse(const char *text, int64_t least, int64_t most, int64_t *number)
{
    *number = decimal_read(&text, most);
    return *number >= 0 && *number >= least && !*text;
}

/* Appends a fraction's digits to a whole number. */
static bool read_places(const char *text, struct ratio *ratio)
{
    int64_t places;
    if (!number_parse(text, 0, INT64_MAX, &places))
        return false;
    while (*text++)
        if (__builtin_mul_overflow(ratio->denominator, 10, &ratio->denominator))
            return false;
    return !__builtin_mul_overflow(ratio->numerator, ratio->denominator, &ratio->numerator) &&
           !__builtin_add_overflow(ratio->numerator, places, &ratio->numerator);
}

bool number_parse_ratio(const char *text, struct ratio *ratio)
{
    bool starts_with_point = *text == '.';
    *ratio = (struct ratio){starts_with_point ? 0 : decimal_read(&text, INT64_MAX), 1};
    if (ratio->numerator < 0)
        return false;
    if (*text == '/')
        return number_parse(text + 1, 1, INT64_MAX, &ratio->denominator);
    if (*text == '.')
        return text[1] ? read_places(text + 1, ratio) : !starts_with_point;
    return !*text;
}
