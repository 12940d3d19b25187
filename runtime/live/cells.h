/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Gives each shard a cell of the live file.
 *
 * Functions return 0 or an errno value. They are async-signal-safe, and need the registry's lock.
 */
#ifndef ARCTALLY_RUNTIME_LIVE_CELLS_H
#define ARCTALLY_RUNTIME_LIVE_CELLS_H

#include "runtime/live/file.h"

/* With the shards' lock: moves one shard into a cell, with its counts unless it has none. */
int live_give_cell(struct live_file *live, struct shard *shard, bool is_empty);

/* Moves the shards that exist into the file, with their counts unless they are known to have none.
 * A shard that another thread is counting in stays where it is, since a move would lose counts. */
int live_map_shards(struct live_file *live, bool are_empty);

/* In place of that, for a parked file: makes its cell the memory of the one shard, which is empty.
 */
int live_map_parked(struct live_file *live, struct shard *shard, size_t pool_used);

/* Whether a forked child has counted in the file, or does. */
bool live_has_had_guests(const struct live_file *live);

/* Whether a reader of the file sees every shard's counts. */
bool live_has_all_shards(const struct live_file *live, struct scratch *scratch);

/* Lengthens the file now, for threads that may start when that is no longer possible. */
void live_add_spare_cells(struct live_file *live);

/* For commit.c: a file has at least one cell, and a large record lies in cells that hold no shard.
 */
int live_provide_first_cell(struct live_file *live, int fd);
int live_claim_area(struct live_file *live, int fd, size_t size, struct live_area *area);

#endif
