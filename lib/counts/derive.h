/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* From the counters in a shard to GCC's counters.
 *
 * The plugin describes each block of counters by a layout (layout.h). The runtime applies layouts
 * to its own shards, and the commands to the shards in a .dyn; neither the layouts nor the shards
 * need to be trusted, and a shard may change while it is read. Async-signal-safe.
 *
 * Call derive_shard for each shard, then derive_finish once. The result is raw: a thread that was
 * stopped in mid-function leaves it unbalanced, and some counts may be negative. */
#ifndef ARCTALLY_COUNTS_DERIVE_H
#define ARCTALLY_COUNTS_DERIVE_H

#include "counts/derivation.h"

bool derive_shard(struct derivation *derivation, const struct derive_shard *shard);

/* Normalises the tallies, and turns first-run times into an order: 1, 2, 3... or in a forked
 * child, on from where its parent was. */
bool derive_finish(struct derivation *derivation);

/* A routine or a slot, for a caller that knows which few words have changed. */
struct derive_record {
    size_t first_word; /* In a shard. */
    uint32_t words;
    enum counter_kind kind; /* Of a slot's counters. A routine has COUNTER_ARCS. */
    bool is_slot;
    struct span ids, body;
};

/* These two set derivation->error if they fail. Only a site needs `shard`, for its pool. */
struct derive_record *derive_list_records(struct derivation *derivation,
                                          const struct counter_unit *unit, size_t *count);
void derive_one_record(struct derivation *derivation, const struct derive_shard *shard,
                       const struct derive_record *record, const uint64_t *words);

bool derive_are_zero(const struct derive_shard *shard, size_t first, size_t count);

/* Zeroes the counters that combine by `or`, which cannot be reset by subtraction. */
void derive_clear_bits(const struct counter_unit *unit, uint64_t *counters);

#endif
