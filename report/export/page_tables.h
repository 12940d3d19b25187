/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A page's tables. Their cells name a source or a function by the model's number for it. */
#ifndef ARCTALLY_REPORT_PAGE_TABLES_H
#define ARCTALLY_REPORT_PAGE_TABLES_H

#include "report/export/page_data.h"
#include "report/model/subject.h"

/* Writes these elements:
 *
 * - One for each view, as {facts, notes, tables}. Long tables keep `top` rows, unless that is 0.
 * - "names": [name, source, first line, last line] for each function, or just [name].
 * - "call-graph": [caller, callee, count] for each line and callee that was called. A callee that
 *   is not instrumented is given by its name. */
void page_put_tables(struct page_data *data, struct subject *subject, size_t top);

#endif
