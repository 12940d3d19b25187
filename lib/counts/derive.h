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

#include "base/cursor.h"
#include "counts/combine.h"
#include "format/layout.h"

/* Both parts are aligned to 8 bytes, in the byte order of this machine. A site finds its table by
 * distance, so a copy of a shard must keep the two parts as far apart as they were. */
struct derive_shard {
    const uint64_t *counters;
    size_t words;
    struct span pool;
    /* Optional: for each DERIVE_PAGE_WORDS counters, whether they are zero and best not touched. */
    const bool *blanks;
};

enum { DERIVE_PAGE_WORDS = 512 };

/* The caller fills in all but the last two members. */
struct derivation {
    const struct counter_unit *units;
    size_t unit_count;
    const uint64_t *object_ids;
    struct tally *tallies; /* One for each object, with its shape set. */
    size_t object_count;
    struct scratch *scratch;
    /* Optional: a second try at a call target that had no profile id yet. */
    uint32_t (*resolve)(uintptr_t target);

    const char *error; /* Why a call returned false. */
    struct derive_work *work;
};

bool derive_shard(struct derivation *derivation, const struct derive_shard *shard);

/* Normalises the tallies, and turns first-run times into an order: 1, 2, 3... or in a forked
 * child, on from where its parent was. */
bool derive_finish(struct derivation *derivation);

bool derive_are_zero(const struct derive_shard *shard, size_t first, size_t count);

/* Zeroes the counters that combine by `or`, which cannot be reset by subtraction. */
void derive_clear_bits(const struct counter_unit *unit, uint64_t *counters);

#endif
