/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Works out which lines, functions and branches each path of a reach covers. For reach.c.
 *
 * An item is covered where `arctally-report coverage` would give it a count. */
#ifndef ARCTALLY_REPORT_TESTS_ITEMS_H
#define ARCTALLY_REPORT_TESTS_ITEMS_H

#include "report/coverage/object_request.h"
#include "report/tests/records.h"

/* Fills in reach->items and reach->items_of_path. `is_counted` says whether an object's code in a
 * source has items. */
void find_items(struct reach *reach, enum branch_kind branches,
                bool (*is_counted)(void *context, uint32_t object, uint32_t source), void *context);

#endif
