/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "doctor/sources.h"

#include "cli/memory.h"
#include "cli/names.h"
#include "cli/number.h"
#include "doctor/findings.h"
#include "format/dialect.h"
#include "profile/index.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name, *setting;
} languages[LANGUAGES] = {
    [LANGUAGE_C] = {"C", "CC='arctally gcc' (or mpicc)"},
    [LANGUAGE_CXX] = {"C++", "CXX='arctally g++' (or mpicxx)"},
    [LANGUAGE_FORTRAN] = {"Fortran", "FC='arctally gfortran' (or mpif90)"},
    [LANGUAGE_OTHER] = {"other", "arctally before a GCC driver"},
};

/* The base name, up to its last dot. */
static char *stem_of(const char *path)
{
    const char *base = name_base(path), *dot = strrchr(base, '.');
    return xasprintf("%.*s", (int)(dot ? (size_t)(dot - base) : strlen(base)), base);
}

static bool has_name(const struct index *names, const char *name)
{
    struct index_search search = index_search(names, index_hash_text(name));
    return index_next(&search);
}

/* A .gcda is named after its object (a.gcda, a.c.gcda), or after the program and the source
 * (app-a.gcda). So its stem is tried, and then each part of that which follows a hyphen. */
static const char *shorter_stem(const char *stem)
{
    const char *hyphen = strchr(stem, '-');
    return hyphen ? hyphen + 1 : NULL;
}

/* Only base names: the folders in debug information may have been mapped to others. */
static struct index instrumented_names(const struct module *module)
{
    struct index names = {0};
    for (size_t i = 0; i < module->object_count; i++) {
        const struct instrumented *object = &module->objects[i];
        for (size_t j = 0; j < object->sources.count; j++)
            index_add(&names, index_hash_text(name_base(object->sources.items[j])), 0);
        for (const char *stem = stem_of(object->table.gcda_path); stem; stem = shorter_stem(stem))
            index_add(&names, index_hash_text(stem), 0);
    }
    return names;
}

static bool asks_for_counters(const struct unit *unit)
{
    const char *mode = unit_option(unit, "-fplugin-arg-arctally-mode=");
    bool has_plugin = strstr(unit->producer, "arctally.so") != NULL;
    return unit_option(unit, "-fprofile-arcs") || unit_option(unit, "-fprofile-generate") ||
           (has_plugin && (!mode || strncmp(mode, "none", strlen("none")) != 0));
}

static bool is_filtered(const struct unit *unit)
{
    return unit_option(unit, "-fprofile-exclude-files=") ||
           unit_option(unit, "-fprofile-filter-files=");
}

/* GCC records its options unless it is told not to, and they settle the matter. */
static bool is_instrumented(const struct unit *unit, const struct index *names)
{
    if (unit_option(unit, "-g") && strncmp(unit->producer, "GNU ", strlen("GNU ")) == 0 &&
        !is_filtered(unit))
        return asks_for_counters(unit);
    return has_name(names, name_base(unit->path)) || has_name(names, stem_of(unit->path));
}

/* Of the files that define its functions, the one that is no header. An object from stock GCC tells
 * only its .gcda, which stands for itself unless just one source fits that. */
static const char *main_source(const struct instrumented *object, const struct units *units,
                               const struct index *by_stem)
{
    for (size_t i = 0; i < object->sources.count; i++)
        if (language_of_name(object->sources.items[i]) != LANGUAGE_OTHER)
            return object->sources.items[i];
    for (const char *stem = stem_of(object->table.gcda_path); stem; stem = shorter_stem(stem)) {
        struct index_search search = index_search(by_stem, index_hash_text(stem));
        if (index_next(&search)) {
            const char *path = units->items[search.item].path;
            return index_next(&search) ? object->table.gcda_path : path;
        }
    }
    return object->table.gcda_path;
}

static void list_instrumented(const struct module *module, const struct units *units)
{
    struct index by_stem = {0};
    for (size_t i = 0; i < units->count; i++) {
        index_add(&by_stem, index_hash_text(name_base(units->items[i].path)), i);
        index_add(&by_stem, index_hash_text(stem_of(units->items[i].path)), i);
    }
    for (size_t i = 0; i < module->object_count; i++) {
        const struct instrumented *object = &module->objects[i];
        fact(counting_name(object->counting), "%s", main_source(object, units, &by_stem));
    }
    index_free(&by_stem);
}

static void report_left_out(const struct module *module, enum language language,
                            const struct cases *sources, bool is_certain)
{
    finding(is_certain ? PROBLEM : NOTE, "%s has %s code that is not instrumented%s: %s",
            module->image->path, languages[language].name,
            is_certain ? "" : ", unless it defines only data", cases_text(sources));
    remedy("compile it again with %s, and with -fprofile-generate or --coverage among that "
           "language's flags; or if it is not yours, pass it over with --ignore=FOLDER",
           languages[language].setting);
}

static void list_left_out(const struct program *program, const struct module *module,
                          const struct units *units)
{
    struct index names = instrumented_names(module);
    struct cases left_out[LANGUAGES] = {{0}};
    bool has_code[LANGUAGES] = {0}, is_served[LANGUAGES] = {0};
    for (size_t i = 0; i < units->count; i++) {
        const struct unit *unit = &units->items[i];
        if (is_instrumented(unit, &names)) {
            is_served[unit->language] = true;
            continue;
        }
        bool is_ignored = program_ignores(program, unit->path);
        fact(is_ignored ? "ignored" : counting_name(BY_NOBODY), "%s", unit->path);
        if (is_ignored || is_filtered(unit))
            continue;
        cases_add(&left_out[unit->language], unit->path);
        has_code[unit->language] |= unit->producer != NULL;
    }
    for (enum language language = 0; module->object_count && language < LANGUAGES; language++)
        if (left_out[language].count)
            report_left_out(module, language, &left_out[language],
                            has_code[language] || !is_served[language]);
    index_free(&names);
}

static void check_runtime(const struct module *module)
{
    const char *path = module->image->path;
    size_t stock = module_count(module, BY_LIBGCOV);
    if (module->runtime == BY_LIBGCOV) {
        finding(PROBLEM,
                "%s is linked with libgcov, which ignores ARCTALLY_DIR and writes nothing when a "
                "process is killed, crashes or calls MPI_Abort",
                path);
        remedy("compile and link it with arctally before the compiler, as in CC='arctally gcc'");
    } else if (stock) {
        finding(NOTE,
                "%s has %zu object%s compiled without the plugin, whose counts threads can lose, "
                "and SIGKILL too",
                path, stock, plural(stock));
        remedy("compile those marked libgcov with arctally before the compiler");
    }
    if (module->unreadable_count) {
        finding(PROBLEM, "%s has %zu object%s whose description cannot be read", path,
                module->unreadable_count, plural(module->unreadable_count));
        remedy("use the arctally-doctor of the release that built it, or build it again");
    }
}

static void check_compilers(const struct module *module)
{
    struct cases old = {0};
    struct dialect dialect;
    for (size_t i = 0; i < module->object_count; i++)
        if (!dialect_of(module->objects[i].table.gcov_version, &dialect))
            cases_add(&old, module->objects[i].table.gcda_path);
    if (old.count) {
        finding(PROBLEM, "%s is of an object from a GCC before %d, which arctally cannot count",
                cases_text(&old), OLDEST_GCC);
        remedy("compile it with GCC %d or later", OLDEST_GCC);
    }
}

void sources_check(const struct program *program, const struct module *module,
                   const struct units *units)
{
    list_instrumented(module, units);
    list_left_out(program, module, units);
    if (!units->has_debug_information)
        fact("unknown", "any other sources: %s; name a build with -g to see them",
             image_section_of_type(module->image, SHT_SYMTAB) ? "there is no debug information"
                                                              : "the file is stripped");
    check_runtime(module);
    check_compilers(module);
}
