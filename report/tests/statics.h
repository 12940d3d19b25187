/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A local static is made by the first test of a process that reaches it, and later tests use it
 * without running the code that made it. This adds those tests to a choice. */
#ifndef ARCTALLY_REPORT_TESTS_STATICS_H
#define ARCTALLY_REPORT_TESTS_STATICS_H

#include "report/tests/choice.h"

/* It follows direct calls, from the initialisers of statics down to the changed functions. */
void choose_users_of_statics(struct choice *choice);

#endif
