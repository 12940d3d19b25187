/* SPDX-License-Identifier: GPL-3.0-or-later */
/* In a library, a function whose callers are all known need not look for its thread's shard. They
 * hand it over as the static chain, the hidden argument that GCC has for nested functions. */
#ifndef ARCTALLY_PLUGIN_HANDOVER_H
#define ARCTALLY_PLUGIN_HANDOVER_H

#include "plugin/gcc.h"

namespace arctally {

/* Only a function with counters may be chosen: others may run where there is no TLS. */
void note_counted(tree function);

/* The calls in `fun` that must be given the shard, and have not been yet. */
std::vector<gcall *> calls_awaiting_shard(function *fun);

/* The argument that `fun` finds its shard in, or null if it must look. */
tree received_shard(function *fun);

/* Before debug information is written, which would take that argument for a frame. */
void conceal_received_shard(function *fun);

} // namespace arctally

#endif
