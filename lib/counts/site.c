/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "counts/site.h"

#include "format/abi.h"

#include <string.h>

struct reading {
    struct derivation *derivation;
    struct tally *tally;
    uint32_t word;
    bool indirect;
    int64_t total;     /* As the site has it. */
    int64_t unclaimed; /* What is left of that for the entries not yet read. */
    int64_t ignored;   /* Calls to code that is not instrumented, which libgcov leaves out. */
};

/* A count that another thread was changing may be anything, so each is held to what is left. */
static int64_t claim(struct reading *reading, uint64_t stored)
{
    uint64_t count = stored;
    if (stored >> 63)
        count = stored - ABI_RUNNING + (uint64_t)reading->total;
    int64_t claimed = (int64_t)count < 0 ? 0 : (int64_t)count;
    if (claimed > reading->unclaimed)
        claimed = reading->unclaimed;
    reading->unclaimed -= claimed;
    return claimed;
}

static bool add_entry(struct reading *reading, int64_t value, uint32_t id, uint64_t stored)
{
    struct derivation *derivation = reading->derivation;
    struct tally_value entry = {reading->word, value, claim(reading, stored)};
    if (reading->indirect) {
        if (id == ABI_ID_PENDING)
            id = derivation->resolve ? derivation->resolve((uintptr_t)value) : 0;
        if (id == 0 || id == ABI_ID_PENDING) {
            reading->ignored += entry.count;
            return true;
        }
        entry.value = id;
    }
    if (!entry.count || tally_append(reading->tally, entry, derivation->scratch))
        return true;
    derivation->error = "out of memory";
    return false;
}

static bool add_table(struct reading *reading, struct span pool, uintptr_t address)
{
    size_t offset = address - (uintptr_t)pool.bytes;
    /* The table was made after the pool was measured or copied: its counts come next time. */
    if (offset >= pool.size || pool.size - offset < sizeof(struct abi_values)) {
        reading->ignored = reading->indirect ? reading->total : 0;
        return true;
    }
    struct abi_values table;
    memcpy(&table, pool.bytes + offset, offsetof(struct abi_values, buckets));
    if (table.used > ABI_VALUES) {
        reading->derivation->error = "a top-N table has too many entries";
        return false;
    }
    if (reading->indirect)
        reading->ignored = claim(reading, table.counts[ABI_VALUES]);
    for (uint32_t i = 0; i < table.used; i++)
        if (!add_entry(reading, table.values[i], table.ids[i], table.counts[i]))
            return false;
    return true;
}

bool site_derive(struct derivation *derivation, const struct derive_shard *shard,
                 const uint64_t *words, struct tally *tally, uint32_t word)
{
    struct abi_site site;
    memcpy(&site, words, sizeof site);
    int64_t total = (int64_t)(site.total - (uint64_t)(site.countdown > 0 ? site.countdown : 0));
    if (total <= 0)
        return true;

    bool indirect = word >= tally->shape.start[COUNTER_INDIRECT];
    struct reading reading = {derivation, tally, word, indirect, total, total, 0};
    bool read = site.table
                    ? add_table(&reading, shard->pool, (uintptr_t)words + (uintptr_t)site.table)
                    : add_entry(&reading, site.value, site.id, (uint64_t)total);
    int64_t *sum = &tally->words[word + TOPN_TOTAL];
    *sum = count_add(*sum, total - reading.ignored);
    return read;
}
