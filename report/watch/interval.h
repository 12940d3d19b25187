/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What happened in a spool between two readings of it. */
#ifndef ARCTALLY_REPORT_INTERVAL_H
#define ARCTALLY_REPORT_INTERVAL_H

#include "report/model/subject.h"

struct interval {
    struct subject *before, *after;
    double start, end; /* In seconds since the first reading. */
    uint32_t *earlier; /* For each function of `after`, its number in `before`, or NONE. */
};

/* Growth per second. A count falls when a process resets it or a file is removed; that gives 0. */
static inline int64_t interval_rate(const struct interval *interval, int64_t before, int64_t after)
{
    double rate = ((double)after - (double)before) / (interval->end - interval->start);
    if (rate <= 0)
        return 0;
    return rate < 1 ? 1 : rate < (double)INT64_MAX ? (int64_t)(rate + 0.5) : INT64_MAX;
}

#endif
