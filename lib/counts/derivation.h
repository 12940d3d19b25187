/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* The shards that derive.h reads, and the tallies that it fills. */
#ifndef ARCTALLY_COUNTS_DERIVATION_H
#define ARCTALLY_COUNTS_DERIVATION_H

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
    /* Optional: is told of each word that has gained, or of a site's first. */
    void (*notice)(struct derivation *derivation, struct tally *tally, uint32_t word);

    const char *error; /* Why a call returned false. */
    struct derive_work *work;
};

#endif
