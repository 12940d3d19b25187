/* SPDX-License-Identifier: GPL-3.0-or-later */
/* -fprofile-use=FILE.dpi: gives GCC a .gcda that is made for this very compilation.
 *
 * Just before GCC's `profile` pass, the compiler forks. The child rehearses that pass, fits the
 * profile to the graphs that it saw, and writes a temporary .gcda. The parent has GCC read that,
 * and goes on as it would with a fresh profile. */
#ifndef ARCTALLY_PLUGIN_USE_USE_H
#define ARCTALLY_PLUGIN_USE_USE_H

#include "plugin/gcc.h"

namespace arctally {

void register_profile_use(const char *plugin_name, const char *path);

} // namespace arctally

#endif
