/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A page's source files, with their counts and their coverage. */
#ifndef ARCTALLY_REPORT_PAGE_SOURCES_H
#define ARCTALLY_REPORT_PAGE_SOURCES_H

#include "report/coverage/coverage.h"
#include "report/export/page_data.h"

enum listed_sources { SOURCES_UNCHANGED, SOURCES_ALL, SOURCES_NONE };

/* Writes these elements, and adds a note for each cause that left some text out:
 *
 * - "sources": {path, heat} for each of the model's sources, and then for those that only the
 *   coverage knows. One with coverage also has its `name` and `scores`, and one with no text a
 *   `note` that says why.
 * - "source-N": {lines, counts, coverage}. The last two are flat lists of numbers, in which each
 *   entry starts with the step from the line before. A count goes on with the hottest block and the
 *   bias in thousandths, or -1. A coverage entry goes on with the count, and with how many branches
 *   and conditions are covered and exist.
 * - "coverage": {notes}. */
void page_put_sources(struct page_data *data, const struct model *model,
                      const struct coverage *coverage, enum listed_sources listed,
                      struct words *notes);

#endif
