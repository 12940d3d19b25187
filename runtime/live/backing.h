/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* What the shards ask of the live file while threads run: a cell for a new shard, blocks for a pool
 * that grows, and the pages that need not be read. Async-signal-safe. */
#ifndef ARCTALLY_RUNTIME_LIVE_BACKING_H
#define ARCTALLY_RUNTIME_LIVE_BACKING_H

#include "runtime/live/file.h"

/* Once, on a zeroed structure. `live->backing` may then be given to shards_start. */
void live_start(struct live_file *live, struct shards *shards, bool warns);

#endif
