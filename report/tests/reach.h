/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What each test reached, in terms of the sources: lines, functions and branches.
 *
 *     struct reach reach;
 *     if (reach_read(&reach, &options, &policy, &operands) == REACH_READ)
 *         for each label that reach_is_test: reach_items_of(&reach, label, &items);
 *     reach_free(&reach);
 *
 * It stands on a label map (labels/map.h), and adds what each of its paths means. */
#ifndef ARCTALLY_REPORT_TESTS_REACH_H
#define ARCTALLY_REPORT_TESTS_REACH_H

#include "report/tests/records.h"

enum reach_result { REACH_READ, REACH_NO_TESTS, REACH_FAILED };

/* It says nothing: see reach_explain. */
enum reach_result reach_read(struct reach *reach, const struct coverage_options *options,
                             const struct policy *policy, const struct operands *operands);

/* Says what was wrong with the inputs, or how to get labels into them. */
void reach_explain(struct reach *reach, enum reach_result result);

bool reach_is_test(const struct reach *reach, size_t label);

/* The items that a label covers, in no order. `items` has room for all that there are. */
void reach_items_of(struct reach *reach, size_t label, struct numbers *items);

void reach_free(struct reach *reach);

#endif
