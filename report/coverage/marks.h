/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The marks by which a source asks that some lines, or their branches, be left out: LCOV_EXCL_LINE
 * and its kin, under lcov's and gcovr's prefixes. docs/coverage.md lists them. */
#ifndef ARCTALLY_REPORT_COVERAGE_MARKS_H
#define ARCTALLY_REPORT_COVERAGE_MARKS_H

#include "base/cursor.h"
#include "cli/words.h"
#include "report/coverage/counts.h"

/* Drops what the file's text marks. Marks that do not pair up get a note that names `name`. */
void marks_apply(struct file_counts *counts, struct span text, const char *name,
                 struct words *notes);

#endif
