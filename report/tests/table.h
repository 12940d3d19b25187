/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The tables of the view `tests`. */
#ifndef ARCTALLY_REPORT_TESTS_TABLE_H
#define ARCTALLY_REPORT_TESTS_TABLE_H

#include "report/sheet/sheet.h"
#include "report/tests/choice.h"

/* A row for each of these tests, with what it covers and what no other test does. With
 * `is_sequence` the second part is what it adds to those before it. */
void sheet_add_tests(struct sheet *sheet, struct reach *reach, struct numbers labels,
                     bool is_sequence);

void sheet_add_reasons(struct sheet *sheet, struct choice *choice);

#endif
