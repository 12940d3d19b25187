/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* A parked .dyn has one shard, which one short process after another counts on in.
 *
 * Functions return 0 or an errno value. Async-signal-safe; each needs the registry's lock. */
#ifndef ARCTALLY_RUNTIME_LIVE_PARKED_H
#define ARCTALLY_RUNTIME_LIVE_PARKED_H

#include "runtime/live/file.h"

/* Reads the file's records. EBADMSG if it is damaged, or is not parked. */
int parked_read(int fd, struct shards *shards, struct dyn *dyn, struct scratch *scratch);

/* After live_map_parked, and before anything is counted. EBADMSG if the shard is damaged.
 * `inheritance` gets its dyn_words, for parked_tallies. */
int parked_check_seal(struct live_file *live, const struct dyn_parking *parking,
                      struct span *inheritance, struct scratch *scratch);

/* The room for each live record of a spool's file. It is the same for all who may use one file. */
size_t parked_record_size(const struct identity *identity);

/* A tally for each of the module's objects. Null when memory has run out. */
const struct tally *parked_tallies(struct shards *shards, struct span inheritance,
                                   struct scratch *scratch);

/* The module's one shard besides the section, or null if it has none or several. */
struct shard *parked_candidate(struct shards *shards);

/* Takes that shard out of the file, and fills in the seal and `pool_used` for the file's last
 * record. False if the file has more than that shard, and the run must be sealed as usual. */
bool live_leave_shard(struct live_file *live, struct dyn_parking *parking, struct scratch *scratch);

#endif
