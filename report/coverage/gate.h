/* SPDX-License-Identifier: GPL-3.0-or-later */
/* --fail-under: the least coverage that passes. */
#ifndef ARCTALLY_REPORT_COVERAGE_GATE_H
#define ARCTALLY_REPORT_COVERAGE_GATE_H

#include "cli/number.h"
#include "report/coverage/coverage.h"

/* Start with zeros. A measure whose denominator is 0 is not tested. */
struct gate {
    struct ratio percents[MEASURES];
};

/* Takes a list such as "line=80,branch=60.5%". A number alone is for lines. */
bool gate_parse(struct gate *gate, const char *list);

/* Compares exactly, with no rounding. Says on stderr what falls short. */
bool gate_passes(const struct gate *gate, const struct coverage *coverage);

#endif
