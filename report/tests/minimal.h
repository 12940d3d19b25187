/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Chooses few tests that cover all that the tests cover.
 *
 * The smallest such set is NP-hard to find. This takes the tests that alone cover something, then
 * always the one that adds most, and at last drops those that the others have made needless. */
#ifndef ARCTALLY_REPORT_TESTS_MINIMAL_H
#define ARCTALLY_REPORT_TESTS_MINIMAL_H

#include "report/tests/reach.h"

/* Their labels, each the one that adds most to those before it. The caller frees the items. */
struct numbers choose_minimal(struct reach *reach);

#endif
