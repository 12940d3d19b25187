/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/modules/sections.h"

#include "base/checksum.h"
#include "format/abi.h"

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

bool module_manifest(struct manifest *manifest, struct scratch *scratch)
{
    *manifest = (struct manifest){
        .counter_words = module_counter_words(),
        .unit_count = module_unit_count(),
        .units = SCRATCH_ARRAY(scratch, struct counter_unit, module_unit_count()),
    };
    if (!manifest_make_objects(manifest, module_object_count(), scratch) || !manifest->units)
        return false;
    for (size_t i = 0; i < manifest->object_count; i++) {
        manifest->object_ids[i] = module_object_id(i);
        manifest->table_bytes[i] = module_object_table(i);
        struct cursor cursor = cursor_over(manifest->table_bytes[i]);
        table_read(&cursor, &manifest->tables[i]);
    }
    for (size_t i = 0; i < manifest->unit_count; i++)
        manifest->units[i] = module_unit(i);
    return true;
}

/* The linker's id covers the layouts, and saves reading them all at each start. */
uint64_t module_build_id(struct span linker_id)
{
    uint64_t sum = checksum_number(checksum(linker_id), module_counter_words());
    for (size_t i = 0; i < module_object_count(); i++)
        sum = checksum_number(sum, module_object_id(i));
    for (size_t i = 0; !linker_id.size && i < module_unit_count(); i++) {
        struct counter_unit unit = module_unit(i);
        sum = checksum_after(checksum_number(sum, unit.first_word), unit.layout);
    }
    return sum ? sum : 1;
}
