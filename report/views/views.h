/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The views that are tables. Each adds to a sheet, which must not outlive the subject. */
#ifndef ARCTALLY_REPORT_VIEWS_H
#define ARCTALLY_REPORT_VIEWS_H

#include "report/model/subject.h"
#include "report/sheet/sheet.h"

void view_summary(struct sheet *sheet, struct subject *subject);
void view_functions(struct sheet *sheet, struct subject *subject);
void view_blocks(struct sheet *sheet, struct subject *subject);

/* The subject was read WITH_CALLS. */
void view_calls(struct sheet *sheet, struct subject *subject);

/* The subject was read WITH_PORTIONS. */
void view_ranks(struct sheet *sheet, struct subject *subject);

/* Returns the overlap, from 0 to 1. */
double view_diff(struct sheet *sheet, struct subject *a, struct subject *b);

/* The summary's table of reasons to doubt a training run. */
void add_warnings(struct sheet *sheet, struct subject *subject);

#endif
