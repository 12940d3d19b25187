/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/count/module.h"

#include "format/abi.h"
#include "format/table.h"
#include "runtime/count/shard.h"
#include "runtime/count/target.h"

/* The linker defines the bounds of a section whose name is an identifier. The runtime adds an
 * empty piece to each, so that they exist, and are this module's own, even with no object of ours.
 */
#define SECTION(type, name, section, flags)                                \
    __asm__(".pushsection " section "," flags "\n.balign 8\n.popsection"); \
    BOUND(type, name##_start, "__start_" section);                         \
    BOUND(type, name##_stop, "__stop_" section)

/* GCC writes no `.hidden` for a declaration that has an assembler name. */
#define BOUND(type, name, symbol)                 \
    __asm__(".weak " symbol "\n.hidden " symbol); \
    extern type name[] __asm__(symbol) __attribute__((weak, visibility("hidden")))

SECTION(const struct abi_object, objects, ABI_OBJECTS_SECTION, "\"a\",%progbits");
SECTION(const struct abi_unit, units, ABI_UNITS_SECTION, "\"a\",%progbits");
SECTION(uint64_t, counters, ABI_COUNTERS_SECTION, "\"aw\",%nobits");

/* Not left undefined, since gold would then give it the module's load address. */
__attribute__((weak)) char directory[1] __asm__(ABI_DIRECTORY_SYMBOL);

const char abi_version __asm__(ABI_VERSION_SYMBOL) = 0;
#ifndef ARCTALLY_SHARED
const char abi_executable __asm__(ABI_EXECUTABLE_SYMBOL) = 0;
#endif

uint64_t module_clock = 1;

static uintptr_t follow(const int32_t *distance)
{
    return (uintptr_t)distance + (uintptr_t)(intptr_t)*distance;
}

size_t module_object_count(void)
{
    return ((uintptr_t)objects_stop - (uintptr_t)objects_start) / sizeof *objects_start;
}

uint64_t module_object_id(size_t index)
{
    return objects_start[index].id;
}

struct span module_object_table(size_t index)
{
    const struct abi_object *object = &objects_start[index];
    return (struct span){(const uint8_t *)follow(&object->table), object->table_size};
}

size_t module_unit_count(void)
{
    return ((uintptr_t)units_stop - (uintptr_t)units_start) / sizeof *units_start;
}

struct counter_unit module_unit(size_t index)
{
    const struct abi_unit *unit = &units_start[index];
    uintptr_t offset = follow(&unit->counters) - (uintptr_t)counters_start;
    return (struct counter_unit){(uint32_t)(offset / sizeof(uint64_t)),
                                 unit->words,
                                 {(const uint8_t *)follow(&unit->layout), unit->layout_size}};
}

uint64_t *module_counters(void)
{
    return counters_start;
}

size_t module_counter_words(void)
{
    return ((uintptr_t)counters_stop - (uintptr_t)counters_start) / sizeof(uint64_t);
}

size_t module_site_count(void)
{
    size_t sites = 0;
    for (size_t i = 0; i < module_unit_count(); i++)
        sites += units_start[i].sites;
    return sites;
}

bool module_uses_gs(void)
{
    for (size_t i = 0; i < module_unit_count(); i++)
        if (units_start[i].flags & ABI_UNIT_USES_GS)
            return true;
    return false;
}

const char *module_directory(void)
{
    const char *text = directory;
    __asm__("" : "+r"(text)); /* An object's definition is longer than ours. */
    return *text ? text : NULL;
}

static bool prepare(struct derivation *derivation, struct scratch *scratch)
{
    size_t unit_count = module_unit_count(), object_count = module_object_count();
    struct counter_unit *units = SCRATCH_ARRAY(scratch, struct counter_unit, unit_count);
    uint64_t *ids = SCRATCH_ARRAY(scratch, uint64_t, object_count);
    struct tally *tallies = SCRATCH_ARRAY(scratch, struct tally, object_count);
    if (!units || !ids || !tallies)
        return false;
    for (size_t i = 0; i < unit_count; i++)
        units[i] = module_unit(i);
    for (size_t i = 0; i < object_count; i++) {
        struct cursor cursor = cursor_over(module_object_table(i));
        struct table table;
        table_read(&cursor, &table);
        tallies[i].shape = table.shape;
        ids[i] = module_object_id(i);
    }
    *derivation = (struct derivation){.units = units,
                                      .unit_count = unit_count,
                                      .object_ids = ids,
                                      .tallies = tallies,
                                      .object_count = object_count,
                                      .scratch = scratch};
    return true;
}

struct tally *module_read(struct scratch *scratch, bool unmapped_only)
{
    struct derivation derivation;
    if (!prepare(&derivation, scratch))
        return NULL;
    derivation.resolve = target_id;
    for (const struct shard *shard = shards_first(); shard; shard = shard->next) {
        if (unmapped_only && shard->mapped)
            continue;
        size_t pool_used = __atomic_load_n(&shard->pool_used, __ATOMIC_ACQUIRE);
        struct derive_shard view = {shard->counters,
                                    module_counter_words(),
                                    {shard->pool, pool_used},
                                    shard_blanks(shard, scratch)};
        if (!derive_shard(&derivation, &view))
            return NULL;
    }
    return derive_finish(&derivation) ? derivation.tallies : NULL;
}

struct tally *module_read_copy(const uint64_t *copy, struct scratch *scratch)
{
    struct shard_geometry geometry = shard_geometry();
    struct span pool = {(const uint8_t *)copy + geometry.pool_offset,
                        geometry.size - geometry.pool_offset};
    struct derive_shard view = {copy, module_counter_words(), pool, NULL};
    struct derivation derivation;
    return prepare(&derivation, scratch) && derive_shard(&derivation, &view) &&
                   derive_finish(&derivation)
               ? derivation.tallies
               : NULL;
}

void module_clear_bits(void)
{
    for (const struct shard *shard = shards_first(); shard; shard = shard->next)
        for (size_t i = 0; i < module_unit_count(); i++) {
            struct counter_unit unit = module_unit(i);
            derive_clear_bits(&unit, shard->counters);
        }
}
