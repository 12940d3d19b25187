/* SPDX-License-Identifier: GPL-3.0-or-later */
/* In a library, a function whose callers are all known need not look for its thread's shard. They
 * hand it over as the static chain, the hidden argument that GCC has for nested functions. */
#ifndef ARCTALLY_PLUGIN_HANDOVER_H
#define ARCTALLY_PLUGIN_HANDOVER_H

#include "plugin/gcc.h"

namespace arctally {

/* Notes that a function has counters. Only those are handed a shard, since the callers of others
 * may run where there is no TLS. */
void note_counted(tree function);

/* The calls in `fun` that must be given the shard, and have not been yet. */
std::vector<gcall *> calls_awaiting_shard(function *fun);

/* The argument that `fun` finds its shard in, or null if it must look. */
tree received_shard(function *fun);

/* Hides that argument from the debug information, which would take it for an outer frame. */
void conceal_received_shard(function *fun);

} // namespace arctally

#endif
