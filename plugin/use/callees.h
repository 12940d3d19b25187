/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Uses the calls within a unit for the functions that are new, or that never ran.
 *
 * A new function with a hot caller gets the counts of the blocks that were moved into it from that
 * caller, or else GCC's guesses scaled by its calls. A function that never ran stops being cold if
 * changed code may now call it. */
#ifndef ARCTALLY_PLUGIN_USE_CALLEES_H
#define ARCTALLY_PLUGIN_USE_CALLEES_H

#include "plugin/use/fit.h"

namespace arctally {

/* `fits` has an entry for each function, with what was found by names and contents. */
void fit_callees(const std::vector<current_function> &functions, std::vector<function_fit> &fits,
                 count_scale scale, scratch &memory);

} // namespace arctally

#endif
