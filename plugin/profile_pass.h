/* SPDX-License-Identifier: GPL-3.0-or-later */
/* An event that GCC lacks: its `profile` pass has finished instrumenting one function.
 *
 * At that moment the function's blocks still have the numbers that the .gcno gives them. GCC
 * renumbers them before the pass ends, and splits some if it also uses a profile. */
#ifndef ARCTALLY_PLUGIN_PROFILE_PASS_H
#define ARCTALLY_PLUGIN_PROFILE_PASS_H

#include "plugin/gcc.h"

namespace arctally {

/* Calls `listener` at that moment, for each function from now on. It may be called again later for
 * the same function, and for functions that the pass leaves alone. */
void after_instrumenting(void (*listener)(tree decl));

} // namespace arctally

#endif
