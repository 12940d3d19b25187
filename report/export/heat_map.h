/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The data of the page's rank-by-function heat map, of a size that does not grow with the job. */
#ifndef ARCTALLY_REPORT_HEAT_MAP_H
#define ARCTALLY_REPORT_HEAT_MAP_H

#include "report/model/subject.h"
#include "report/sheet/values.h"

/* {columns: [[first rank, last rank]], rows: [{function, work: [for each column]}]}, or JSON's
 * null if the ranks' functions are not known. A column of several ranks has the most of them. */
json_t *heat_map_of(struct subject *subject);

#endif
