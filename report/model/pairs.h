/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the same function in two models, which may be of different builds or checkouts. */
#ifndef ARCTALLY_REPORT_PAIRS_H
#define ARCTALLY_REPORT_PAIRS_H

#include "report/model/model.h"

/* For each function of `a`, its number in `b` or NONE; no number comes twice. Malloc'ed. */
uint32_t *pair_functions(const struct model *a, const struct model *b);

#endif
