/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Writes a list of tests as a test runner takes it. A filter that would be too long for the runner
 * is made shorter, and then takes more tests. */
#ifndef ARCTALLY_REPORT_TESTS_FILTERS_H
#define ARCTALLY_REPORT_TESTS_FILTERS_H

#include "report/tests/reach.h"

#include <stdio.h>

struct filter {
    const struct reach *reach;
    struct numbers labels;
    bool takes_unknown; /* Also the tests that were not recorded, since they may be new. */
};

void filter_write_names(FILE *out, const struct filter *filter);

/* For `ctest -R`. A label that a process set brings that process's own, which is CTest's name. */
void filter_write_ctest(FILE *out, const struct filter *filter);

/* For --gtest_filter. */
void filter_write_gtest(FILE *out, const struct filter *filter);

#endif
