/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* An alternate signal stack for each thread that has none of its own. sigaltstack hides it. */
#ifndef ARCTALLY_RUNTIME_ENTRY_STACKS_H
#define ARCTALLY_RUNTIME_ENTRY_STACKS_H

#include "runtime/count/shard.h"

#include <signal.h>

/* The stack stays with the shard, which may be null, for its next thread. */
void stacks_equip_thread(struct shard *shard);

/* Whether this is the one that we gave the calling thread. Async-signal-safe. */
bool stacks_is_ours(const stack_t *stack);

#endif
