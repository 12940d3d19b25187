/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Fits a profile to the functions of one unit: decides whose counts each of them gets.
 *
 * A function is looked for by its name in its own unit, then by its name in the others, then among
 * the functions of its unit whose code has vanished, and then by its contents in the others. What
 * is still without counts goes to callees.h. */
#ifndef ARCTALLY_PLUGIN_USE_FITTING_H
#define ARCTALLY_PLUGIN_USE_FITTING_H

#include "plugin/use/fit.h"

namespace arctally {

/* `source` is the absolute path of the file that is compiled. */
unit_fit fit_unit(const std::vector<current_function> &functions, const std::string &source,
                  profile_lookup &profile, scratch &memory);

} // namespace arctally

#endif
