/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Keeps the module's shards in the .dyn that this process holds, so that a kill loses nothing.
 *
 * Functions return 0 or an errno value. They are async-signal-safe and need the registry's lock,
 * but the backing's may run on any thread meanwhile. */
#ifndef ARCTALLY_RUNTIME_OUTPUT_LIVE_H
#define ARCTALLY_RUNTIME_OUTPUT_LIVE_H

#include "format/dyn.h"
#include "runtime/count/shard.h"

/* It refuses to map but between live_begin and live_end. */
extern const struct shard_backing live_backing;

/* Where the cells go in a file whose finished record ends at `size`. */
struct dyn_cells live_cells(uint64_t size);

/* Takes on a file of `size` bytes that holds a finished record. `path` must last until live_forget.
 */
int live_begin(const char *path, uint64_t id, uint64_t size);

/* In place of live_begin and live_move_shards: takes on a parked file, makes `record` its live
 * record, and maps its cell over the sole shard, which is empty. */
int live_resume(const char *path, const struct dyn *parked, const struct dyn_record *record,
                struct scratch *scratch);

/* Takes the sole shard out of the file, which is then whole but not sealed. False if the file has
 * more than that shard, or is about to. */
bool live_leave_shard(struct shard *shard);

/* After that: seals the file where it lies. */
int live_park(const struct dyn_record *record, struct dyn_parking parking, struct scratch *scratch);

/* Moves the shards that exist into the file, with their contents unless they are known to be empty.
 * Fails only if none could be moved. What other threads count during the move is lost. */
int live_move_shards(bool are_empty);

/* Makes this the live record, in one step. Until the first, readers ignore the shards. */
int live_commit(const struct dyn_record *record, struct scratch *scratch);

/* The file has lost its name. The shards in it count on, unseen, and new ones are private. */
void live_end(void);

/* Closes the file. False if another thread is still using it, which a forked child need not ask. */
bool live_forget(bool is_alone);

#endif
