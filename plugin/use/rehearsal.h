/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Learns how GCC's `profile` pass will see each function, by running it with no counts.
 *
 * Which arcs have counters is known only inside that pass, which also splits blocks, and cannot run
 * twice. So this is for a forked copy of the compiler, which is of no other use afterwards. */
#ifndef ARCTALLY_PLUGIN_USE_REHEARSAL_H
#define ARCTALLY_PLUGIN_USE_REHEARSAL_H

#include "plugin/gcc.h"
#include "plugin/use/current_function.h"

namespace arctally {

struct rehearsal {
    uint32_t gcov_version = 0; /* 0 if the pass could not write its notes. */
    std::vector<current_function> functions;
    std::vector<cgraph_node *> nodes; /* For each function. */
};

/* The pass writes its notes to the file `temporary`. */
rehearsal rehearse(opt_pass *profile_pass, const std::string &temporary);

} // namespace arctally

#endif
