/* SPDX-License-Identifier: GPL-3.0-or-later */
/* To learn when a function first ran takes a counter and a branch at each inlined copy of it. This
 * finds the copies that can do without. */
#ifndef ARCTALLY_PLUGIN_FIRST_RUNS_H
#define ARCTALLY_PLUGIN_FIRST_RUNS_H

#include "plugin/gcc.h"

namespace arctally {

/* A copy that is reached only through another is never the first to run: its first_run marker
 * becomes a plain count. */
void drop_repeated_first_runs(function *fun);

} // namespace arctally

#endif
