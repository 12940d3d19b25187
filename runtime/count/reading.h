/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Derives GCC's counters from the shards, while threads count on.
 *
 * A result is a tally for each of the plugin's objects, in the caller's scratch, or null when
 * memory has run out. Async-signal-safe. */
#ifndef ARCTALLY_RUNTIME_COUNT_READING_H
#define ARCTALLY_RUNTIME_COUNT_READING_H

#include "counts/derive.h"
#include "runtime/count/shard.h"

/* From the shards that this process is to deliver. */
struct tally *shards_read(struct shards *shards, struct scratch *scratch);

/* From those among them that a reader of the live file does not see. */
struct tally *shards_read_unmapped(struct shards *shards, struct scratch *scratch);

/* From a copy of one shard's memory. */
struct tally *shard_read_copy(struct shards *shards, const uint64_t *copy, struct scratch *scratch);

/* Whether nothing has been counted in the section itself. */
bool shards_section_is_blank(struct scratch *scratch);

/* For a reset: zeroes the counters that subtraction cannot take back. */
void shards_clear_bits(struct shards *shards);

#endif
