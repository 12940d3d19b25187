/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A fiber may be suspended in a call on one thread, and resumed on another. Code that keeps the
 * address of its thread's shard in a register must look it up again after such a call. */
#ifndef ARCTALLY_PLUGIN_FIBERS_H
#define ARCTALLY_PLUGIN_FIBERS_H

#include "plugin/gcc.h"

namespace arctally {

/* Finds the functions of this object that return on the thread that called them. */
void find_thread_keeping_functions();

struct shard_lookups {
    bool at_entry = false;
    std::vector<gimple *> after_calls;
    std::vector<edge> on_edges;           /* From calls that end their blocks. */
    std::vector<basic_block> at_landings; /* Where an exception or a nonlocal goto arrives. */
};

/* Where `fun` must look up its shard, so that it has the right one at each of `uses`. */
shard_lookups find_shard_lookups(function *fun, const std::set<gimple *> &uses);

} // namespace arctally

#endif
