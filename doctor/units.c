/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "doctor/units.h"

#include "cli/memory.h"
#include "cli/names.h"
#include "doctor/module.h"
#include "profile/index.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fnmatch.h>
#include <string.h>

static bool matches(const char *pattern, const char *name)
{
    return fnmatch(pattern, name, FNM_EXTMATCH) == 0;
}

enum language language_of_name(const char *path)
{
    if (matches("*.@(cc|cp|cpp|cxx|c++|C|CPP|ii)", path))
        return LANGUAGE_CXX;
    if (matches("*.@([fF]?(90|95|03|08)|for|FOR|ftn|FTN|fpp|FPP)", path))
        return LANGUAGE_FORTRAN;
    return matches("*.[ci]", path) ? LANGUAGE_C : LANGUAGE_OTHER;
}

const char *unit_option(const struct unit *unit, const char *prefix)
{
    const char *rest = NULL;
    for (const char *next = unit->producer; next && (next = strchr(next, ' '));)
        if (strncmp(++next, prefix, strlen(prefix)) == 0)
            rest = next + strlen(prefix);
    return rest;
}

static const char *text_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

static int stop_at_first(Dwarf_Die *function, void *unused)
{
    (void)function, (void)unused;
    return DWARF_CB_ABORT;
}

/* With link-time optimisation, a source's functions have their code in an artificial unit. */
static bool has_functions(Dwarf_Die *die, const struct unit *unit)
{
    Dwarf_Addr base, start, end;
    return dwarf_ranges(die, 0, &base, &start, &end) > 0 ||
           (unit_option(unit, "-flto") && dwarf_getfuncs(die, stop_at_first, NULL, 0) > 0);
}

/* GCC's libraries, libc and our runtime, when they are linked in with debug information. */
static bool is_of_toolchain(const char *name, const struct unit *unit)
{
    return unit_option(unit, "-fbuilding-libgcc") ||
           unit_option(unit, "-fmerge-all-constants -frounding-math") ||
           matches("*/@(libstdc++-v3|libgfortran|libgomp|libquadmath|libbacktrace|libsanitizer)/*",
                   unit->path) ||
           (matches("@(runtime|lib)/*", name) && unit_option(unit, "-fno-plt"));
}

static enum language language_of_producer(const struct unit *unit)
{
    if (matches("GNU C++*", unit->producer))
        return LANGUAGE_CXX;
    return matches("GNU Fortran*", unit->producer) ? LANGUAGE_FORTRAN
                                                   : language_of_name(unit->path);
}

static void add_unit(struct units *units, Dwarf_Die *die, struct index *described)
{
    const char *name = dwarf_diename(die), *producer = text_of(die, DW_AT_producer);
    if (dwarf_tag(die) != DW_TAG_compile_unit || !name || !producer ||
        dwarf_srclang(die) == DW_LANG_Mips_Assembler || matches("GNU GIMPLE*", producer))
        return;
    index_add(described, index_hash_text(name_base(name)), 0);
    struct unit unit = {.path = source_path(text_of(die, DW_AT_comp_dir), name),
                        .producer = xstrdup(producer)};
    unit.language = language_of_producer(&unit);
    if (has_functions(die, &unit) && !is_of_toolchain(name, &unit))
        *APPEND(units->items, units->count) = unit;
}

static void read_debug_information(const struct image *image, struct units *units,
                                   struct index *described)
{
    Dwarf *dwarf = dwarf_begin_elf(image->elf, DWARF_C_READ, NULL);
    Dwarf_Die die, split;
    uint8_t type;
    for (Dwarf_CU *unit = NULL;
         dwarf && dwarf_get_units(dwarf, unit, &unit, NULL, &type, &die, &split) == 0;)
        add_unit(units, type == DW_UT_skeleton && split.addr ? &split : &die, described);
    units->has_debug_information = units->count > 0;
    dwarf_end(dwarf);
}

/* A build may give -g to one language only. */
static void read_symbol_table(const struct image *image, struct units *units,
                              const struct index *described)
{
    const struct section *section = image_section_of_type(image, SHT_SYMTAB);
    GElf_Sym symbol;
    for (int i = 0; section && gelf_getsym(elf_getdata(section->handle, NULL), i, &symbol); i++) {
        if (GELF_ST_TYPE(symbol.st_info) != STT_FILE)
            continue;
        struct unit unit = {.path = image_name(image, section, symbol.st_name)};
        struct index_search known = index_search(described, index_hash_text(name_base(unit.path)));
        unit.language = language_of_name(unit.path);
        if ((unit.language == LANGUAGE_CXX || unit.language == LANGUAGE_FORTRAN) &&
            !index_next(&known) && !matches("*san_preinit.cpp", unit.path))
            *APPEND(units->items, units->count) = unit;
    }
}

struct units units_read(const struct image *image)
{
    struct units units = {0};
    struct index described = {0}; /* Base names. */
    read_debug_information(image, &units, &described);
    read_symbol_table(image, &units, &described);
    index_free(&described);
    return units;
}
