/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* A parked .dyn has one shard, which one short process after another counts on in.
 *
 * The shard is checked through the file and not through a mapping: a page fault costs more than a
 * copy. Functions return 0 or an errno value. Async-signal-safe; each needs the registry's lock. */
#ifndef ARCTALLY_RUNTIME_LIVE_PARKED_H
#define ARCTALLY_RUNTIME_LIVE_PARKED_H

#include "runtime/live/file.h"

/* Reads and checks the file. EBADMSG if it is damaged, or is not parked. `inheritance` gets the
 * shard's dyn_words, for parked_tallies. */
int parked_read(int fd, struct shards *shards, struct dyn *dyn, struct span *inheritance,
                struct scratch *scratch);

/* The room for each live record of a spool's file. It is the same for all who may use one file. */
size_t parked_record_size(const struct identity *identity);

/* A tally for each of the module's objects. Null when memory has run out. */
const struct tally *parked_tallies(struct shards *shards, struct span inheritance,
                                   struct scratch *scratch);

/* The module's one shard besides the section, or null if it has none or several. */
struct shard *parked_candidate(struct shards *shards);

/* Takes that shard out of the file, which is then whole but not sealed, and fills in `pool_used`.
 * False, with nothing changed, if the file has more than that shard. */
bool live_leave_shard(struct live_file *live, struct dyn_parking *parking);

/* After that: seals the file where it lies. */
int live_park(struct live_file *live, const struct dyn_record *record, struct dyn_parking *parking,
              struct scratch *scratch);

#endif
