/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The plugin's arguments. */
#ifndef ARCTALLY_PLUGIN_OPTIONS_H
#define ARCTALLY_PLUGIN_OPTIONS_H

#include "plugin/gcc.h"

namespace arctally {

enum class profile_mode { none, arcs, coverage, pgo };

struct options {
    profile_mode mode = profile_mode::arcs;
    const char *directory = nullptr;
    const char *plugin_path = nullptr;
    bool fast = false;
    bool avoid_gs = false;
};

/* Reports what is wrong, and then returns false. */
bool parse_options(const plugin_name_args &plugin, options &parsed);

/* Sets the flags that the mode stands for, beside any on the command line. */
void turn_on_profiling(profile_mode mode);

} // namespace arctally

#endif
