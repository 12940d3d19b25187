/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the report's sorted and numbered arrays have in common. */
#ifndef ARCTALLY_REPORT_ORDER_H
#define ARCTALLY_REPORT_ORDER_H

#include "cli/number.h"

#include <stdint.h>

/* In place of the number of a source, a function or a block. */
#define NONE UINT32_MAX

#endif
