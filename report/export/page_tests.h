/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A page's tests: which of them covered each line, function and branch. */
#ifndef ARCTALLY_REPORT_PAGE_TESTS_H
#define ARCTALLY_REPORT_PAGE_TESTS_H

#include "report/coverage/coverage.h"
#include "report/export/page_data.h"

/* If the inputs have labels, writes the element "tests": {names, sets, files}.
 *
 * A set is a list of tests, as steps from one's number to the next. A file has its `name`, and then
 * in `items`, for each thing that it has to cover, the line, the measure and a set's number.
 * `options` has the root by which the page names its files. Adds a note if that takes more than
 * `room` bytes. */
void page_put_tests(struct page_data *data, const struct coverage_options *options,
                    const struct subject *subject, size_t room, struct words *notes);

#endif
