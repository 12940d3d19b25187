/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Estimates the block executions that each call led to, as gprof estimates time.
 *
 * Counters do not record who called, so every call of a function is taken to cost the same. The
 * functions of a recursion are one unit, and the calls among them cost nothing. */
#ifndef ARCTALLY_REPORT_INCLUSIVE_H
#define ARCTALLY_REPORT_INCLUSIVE_H

#include "report/model/model.h"

/* One for each of the model's calls. Malloc'ed. */
int64_t *inclusive_costs(const struct model *model);

#endif
