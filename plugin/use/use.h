/* SPDX-License-Identifier: GPL-3.0-or-later */
/* -fprofile-use=FILE.dpi: gives GCC a .gcda that is made for this very compilation.
 *
 * Just before GCC's `profile` pass, the compiler forks. The child rehearses that pass, fits the
 * profile to the graphs that it saw, and sends back a .gcda. The parent has GCC read that, and goes
 * on as it would with a fresh profile.
 *
 * The way of a function's counts through this folder:
 *   training, watch, block_hash   hash its blocks, in the training build and again here
 *   child, rehearsal              learn its graph and counters from GCC
 *   fitting, lookup, renames      choose whose counts it gets; callees does so for new functions
 *   transfer, pairing             find the old blocks among the new
 *   inference, circulation        give the other arcs counts, and balance them all
 *   encoding                      write the .gcda */
#ifndef ARCTALLY_PLUGIN_USE_USE_H
#define ARCTALLY_PLUGIN_USE_USE_H

#include "plugin/gcc.h"

namespace arctally {

void register_profile_use(const char *plugin_name, const char *path);

} // namespace arctally

#endif
