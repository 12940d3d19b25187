/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/count/reading.h"

#include "base/number.h"
#include "base/system.h"
#include "runtime/count/target.h"
#include "runtime/modules/sections.h"

#include <sys/sysinfo.h>

static size_t counter_bytes(void)
{
    return module_counter_words() * sizeof(uint64_t);
}

/* Most pages were never touched. One call maps them all for a tenth of what their faults cost. */
static void prepare_to_read(const uint64_t *counters)
{
    enum { POPULATE_READ = 22, WORTH_A_CALL = 32 * 1024 }; /* Since Linux 5.14. */
    uintptr_t skew = (uintptr_t)counters % machine_page_size();
    if (counter_bytes() >= WORTH_A_CALL)
        SYSTEM(madvise, (uintptr_t)counters - skew, counter_bytes() + skew, POPULATE_READ);
}

/* With no swap in use, a private page that is not resident was never written. */
static bool find_untouched(uintptr_t start, size_t pages, bool *untouched)
{
    struct sysinfo system = {0};
    uint8_t *residence = (uint8_t *)untouched;
    if (machine_page_size() != DERIVE_PAGE_WORDS * sizeof(uint64_t) ||
        SYSTEM(mincore, start, pages * machine_page_size(), residence) != 0 ||
        SYSTEM(sysinfo, &system) != 0 || system.freeswap != system.totalswap)
        return false;
    for (size_t i = 0; i < pages; i++)
        residence[i] = !(residence[i] & 1);
    return true;
}

bool shards_section_is_blank(struct scratch *scratch)
{
    size_t page = machine_page_size(), skew = (uintptr_t)module_counters() % page;
    uintptr_t start = (uintptr_t)module_counters() - skew;
    size_t pages = round_up(skew + counter_bytes(), page) / page;
    bool *untouched = SCRATCH_ARRAY(scratch, bool, pages);
    if (!untouched || !find_untouched(start, pages, untouched)) {
        untouched = NULL;
        prepare_to_read(module_counters());
    }
    struct derive_shard view = {.counters = (const uint64_t *)start, .blanks = untouched};
    return derive_are_zero(&view, skew / sizeof(uint64_t), module_counter_words());
}

static bool begin(struct derivation *derivation, struct scratch *scratch)
{
    struct manifest manifest;
    struct tally *tallies = SCRATCH_ARRAY(scratch, struct tally, module_object_count());
    if (!tallies || !module_manifest(&manifest, scratch))
        return false;
    for (size_t i = 0; i < manifest.object_count; i++)
        tallies[i].shape = manifest.tables[i].shape;
    *derivation = (struct derivation){.units = manifest.units,
                                      .unit_count = manifest.unit_count,
                                      .object_ids = manifest.object_ids,
                                      .tallies = tallies,
                                      .object_count = manifest.object_count,
                                      .scratch = scratch};
    return true;
}

static struct derive_shard view_of(struct shards *shards, const uint64_t *counters,
                                   const uint8_t *pool)
{
    struct shard_geometry geometry = shards_geometry(shards);
    size_t pool_size = pool ? geometry.size - geometry.pool_offset - sizeof(uint64_t) : 0;
    return (struct derive_shard){counters, module_counter_words(), {pool, pool_size}, NULL};
}

static struct tally *read_some(struct shards *shards, bool with_mapped, struct scratch *scratch)
{
    struct derivation derivation;
    if (!begin(&derivation, scratch))
        return NULL;
    derivation.resolve = target_id;
    for (const struct shard *shard = shards_newest(shards); shard; shard = shard->next) {
        if (!shard_is_deliverable(shard) || (shard->memory == SHARD_IN_FILE && !with_mapped) ||
            (shard == &shards->section && shards_section_is_blank(scratch)))
            continue;
        struct derive_shard view = view_of(shards, shard->counters, shard->pool);
        if (shard->memory == SHARD_IN_FILE)
            view.blanks = shards->backing->find_blanks(shards->backing, shard, scratch);
        else if (shard->memory == SHARD_PRIVATE)
            prepare_to_read(shard->counters);
        if (!derive_shard(&derivation, &view))
            return NULL;
    }
    return derive_finish(&derivation) ? derivation.tallies : NULL;
}

struct tally *shards_read(struct shards *shards, struct scratch *scratch)
{
    return read_some(shards, true, scratch);
}

struct tally *shards_read_unmapped(struct shards *shards, struct scratch *scratch)
{
    return read_some(shards, false, scratch);
}

struct tally *shard_read_copy(struct shards *shards, const uint64_t *copy, struct scratch *scratch)
{
    struct derive_shard view =
        view_of(shards, copy, (const uint8_t *)copy + shards->geometry.pool_offset);
    struct derivation derivation;
    return begin(&derivation, scratch) && derive_shard(&derivation, &view) &&
                   derive_finish(&derivation)
               ? derivation.tallies
               : NULL;
}

void shards_clear_bits(struct shards *shards)
{
    for (const struct shard *shard = shards_newest(shards); shard; shard = shard->next) {
        for (size_t i = 0; shard_is_deliverable(shard) && i < module_unit_count(); i++) {
            struct counter_unit unit = module_unit(i);
            derive_clear_bits(&unit, shard->counters);
        }
    }
}
