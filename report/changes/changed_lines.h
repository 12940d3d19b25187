/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Narrows a coverage to the lines that a change added or altered. */
#ifndef ARCTALLY_REPORT_CHANGES_CHANGED_LINES_H
#define ARCTALLY_REPORT_CHANGES_CHANGED_LINES_H

#include "report/changes/change_set.h"
#include "report/coverage/coverage.h"

/* A function is kept if any of its lines changed. False, after a message, if the change cannot be
 * read, or if its line numbers are not those that were compiled. */
bool coverage_narrow(struct coverage *coverage, const struct change_options *options,
                     const struct operands *operands);

#endif
