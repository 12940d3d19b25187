/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The view `stale`: how much of a committed profile still fits the code. */
#ifndef ARCTALLY_REPORT_STALE_VIEW_H
#define ARCTALLY_REPORT_STALE_VIEW_H

#include "report/sheet/sheet.h"
#include "report/stale/fits.h"

/* The sheet must not outlive the fits. Returns the share of the profile's counts that was kept,
 * exactly or by matching, from 0 to 1. */
double view_stale(struct sheet *sheet, const struct fits *fits);

#endif
