/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* The rules by which two tallies of one object are added or subtracted.
 *
 * A function returns false when the scratch has run out of memory. Async-signal-safe. */
#ifndef ARCTALLY_COUNTS_COMBINE_H
#define ARCTALLY_COUNTS_COMBINE_H

#include "format/tally.h"

/* What a word of this kind holds after a and b have been combined. */
static inline int64_t count_combine(unsigned kind, int64_t a, int64_t b)
{
    if (counter_is_sum(kind))
        return count_add(a, b);
    if (kind == COUNTER_FIRST_RUN)
        return a == 0 || (b != 0 && b < a) ? b : a;
    return a | b;
}

/* into += from, by each kind's rule. Sums saturate, and values are the exact union. Both are normal
 * and of one shape. Adding to an empty tally makes a copy. */
bool tally_add(struct tally *into, const struct tally *from, struct scratch *scratch);

/* What `now` has over `before`: empty if they are equal. Sums and values may come out negative,
 * which repair.h puts right. The other kinds are as in `now`, since combining them twice is
 * harmless. */
bool tally_subtract(struct tally *difference, const struct tally *now, const struct tally *before,
                    struct scratch *scratch);

/* The largest arc counter, from which GCC's sum_max is made. */
int64_t tally_largest_arc(const struct tally *tally);

#endif
