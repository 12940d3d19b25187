/* SPDX-License-Identifier: GPL-3.0-or-later */
/* `arctally-report coverage`. */
#ifndef ARCTALLY_REPORT_COVERAGE_COMMAND_H
#define ARCTALLY_REPORT_COVERAGE_COMMAND_H

#include "report/options.h"

/* Returns the exit status. The report is written even if the gate then fails. */
int report_coverage(const struct options *options, const struct operands *operands);

#endif
