/* SPDX-License-Identifier: GPL-3.0-or-later */
/* --line and --function: the tests that ran some code. */
#ifndef ARCTALLY_REPORT_TESTS_LOOKUP_H
#define ARCTALLY_REPORT_TESTS_LOOKUP_H

#include "report/tests/reach.h"

/* Each sets a flag for every label that ran it, the empty one too. False, after a message, if there
 * is no such code. */

/* `place` is FILE:N. The file is a path, or the end of one. */
bool lookup_line(const struct reach *reach, const char *place, bool *has_run, struct words *notes);

/* A symbol, or a C++ name with or without its scopes, template arguments and parameters. */
bool lookup_function(const struct reach *reach, const char *name, bool *has_run);

#endif
