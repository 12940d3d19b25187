/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The view `tests`: what each test covers, and the tests that a line or a change calls for. */
#ifndef ARCTALLY_REPORT_TESTS_COMMAND_H
#define ARCTALLY_REPORT_TESTS_COMMAND_H

#include "report/options.h"

/* Returns an exit status. */
int report_tests(const struct options *options, const struct operands *operands);

#endif
