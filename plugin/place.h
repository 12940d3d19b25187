/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Replaces a function's markers by as few counters as will give the same counts. */
#ifndef ARCTALLY_PLUGIN_PLACE_H
#define ARCTALLY_PLUGIN_PLACE_H

#include "plugin/gcc.h"

namespace arctally {

/* Returns whether there were any; SSA form and the flow graph then need updating. Counts can wait
 * in registers only if the loop optimisers are still to come. */
bool place_counters(function *fun, bool before_loop_optimisers);

} // namespace arctally

#endif
