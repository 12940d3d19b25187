/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Carries out a plan: gives a .gcda its new counts and its new receipts, in one rename. */
#ifndef ARCTALLY_DELIVERY_APPLY_H
#define ARCTALLY_DELIVERY_APPLY_H

#include "delivery/plan.h"

/* The file is locked, and the plan was made from it. Returns 0 or an errno value, which is EBADMSG
 * if a receipt does not fit the file. */
int plan_apply(struct plan *plan, struct gcda_file *file);

#endif
