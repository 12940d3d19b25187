/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Indirect-call sites remember addresses, at which there may later be other functions: after a
 * library is loaded or unloaded, or in the next process. Async-signal-safe. */
#ifndef ARCTALLY_RUNTIME_COUNT_VALUES_H
#define ARCTALLY_RUNTIME_COUNT_VALUES_H

#include "runtime/count/shard.h"

/* The next call to any of these addresses looks for the profile id again. Threads may count on. */
void values_forget_addresses(struct shards *shards, uintptr_t start, size_t size);

/* Leaves only profile ids in the sites, which no thread may be using. False, with nothing changed,
 * if an address has no id yet. */
bool values_forget_all_addresses(struct shards *shards);

/* For when all sites are zero again, or about to be unmapped. No thread may be using them. */
void values_drop_call_sites(struct shards *shards);

#endif
