/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Turns the code that GCC's `profile` pass added into markers. */
#ifndef ARCTALLY_PLUGIN_MARK_H
#define ARCTALLY_PLUGIN_MARK_H

#include "plugin/coverage_info.h"
#include "plugin/options.h"

namespace arctally {

/* Records on each of GCC's arrays what it counts, for mark_function, which may run in lto1. Code
 * that uses other arrays came from stock GCC, and is left alone. */
void claim_counters(const coverage_info &info, uint64_t object, const options &chosen);

/* Returns whether it changed the function, whose flow graph then needs cleaning. */
bool mark_function(function *fun);

/* Marks every function now, before the inliner, and removes the arrays. */
void mark_all_functions(const coverage_info &info);

} // namespace arctally

#endif
