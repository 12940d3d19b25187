/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* The cells that guests have finished with. Later guests count on in them, so that a server which
 * forks for each request does not make its file ever longer. Async-signal-safe. */
#ifndef ARCTALLY_RUNTIME_LIVE_FREE_CELLS_H
#define ARCTALLY_RUNTIME_LIVE_FREE_CELLS_H

#include "runtime/live/file.h"

/* Returns 0 if there is none. */
uint64_t free_cell_take(struct live_file *live);

/* No shard may be mapped from it any more. */
void free_cell_give(struct live_file *live, uint64_t cell);

/* Copies what a guest's cell holds now, which is what a reset must leave in it. */
void free_cell_note_counts(struct live_file *live, struct shard *shard);

#endif
