/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Watches GCC's `profile` pass go through the functions, and takes their blocks' signatures.
 *
 * The training and the use of a profile must hash the same statements in the same blocks. So both
 * do it at one moment: when the pass has split the blocks at their calls, and added nothing yet. */
#ifndef ARCTALLY_PLUGIN_USE_WATCH_H
#define ARCTALLY_PLUGIN_USE_WATCH_H

#include "plugin/gcc.h"

namespace arctally {

struct watched_function {
    tree decl;
    uint32_t ident; /* As in the .gcno. */
    /* By the blocks' numbers in the .gcno. Empty blocks at the end may be missing. */
    std::vector<uint32_t> signatures;
    std::vector<portable_site> sites; /* Their kinds and blocks, in the order of their counters. */
};

/* From now on, calls `finished` as the pass leaves each function, whose blocks then still have the
 * numbers of the .gcno. It replaces any earlier such request. */
void watch_profile_pass(void (*finished)(watched_function &function));

/* Whether many objects may have a copy of the function, of which the linker keeps one. */
bool is_shared_function(tree decl);

} // namespace arctally

#endif
