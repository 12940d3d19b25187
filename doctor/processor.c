/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "doctor/processor.h"

#include "cli/memory.h"
#include "doctor/findings.h"

#include <fnmatch.h>
#include <string.h>

#ifdef __x86_64__

/* The values of -march that allow an extension. GCC spells -march=native out in -m options. */
#define WITH_AVX512                                                                              \
    "x86-64-v4|skylake-avx512|cannonlake|icelake-*|cascadelake|cooperlake|tigerlake|rocketlake|" \
    "*rapids*|kn[lm]|znver[4-9]"
#define WITH_AVX2 \
    WITH_AVX512   \
    "|x86-64-v3|haswell|core-avx2|broadwell|*lake*|sierraforest|grandridge|bdver4|znver*"
#define WITH_AVX WITH_AVX2 "|sandybridge|ivybridge|corei7-avx|core-avx-i|bdver*|btver2"
#define WITH_SSE4 WITH_AVX "|x86-64-v2|nehalem|corei7|westmere|silvermont|slm|goldmont*|tremont"

struct extension {
    const char *name, *architectures;
    bool is_present;
};

static bool has_word(const struct unit *unit, const char *prefix, const char *word)
{
    const char *pattern = xasprintf("* %s%s?( *)", prefix, word);
    return fnmatch(pattern, unit->producer, FNM_EXTMATCH) == 0;
}

static bool may_use(const struct unit *unit, const struct extension *extension)
{
    const char *rest = unit_option(unit, "-march=");
    if (!rest || has_word(unit, "-mno-", extension->name))
        return false;
    const char *architecture = xasprintf("%.*s", (int)strcspn(rest, " "), rest);
    return has_word(unit, "-m", extension->name) ||
           fnmatch(extension->architectures, architecture, FNM_EXTMATCH) == 0;
}

#define EXTENSION(name, architectures)                                  \
    {                                                                   \
        name, "@(" architectures ")", __builtin_cpu_supports(name) != 0 \
    }

void processor_check(const struct units *units)
{
    const struct extension extensions[] = {
        EXTENSION("avx512f", WITH_AVX512), EXTENSION("avx2", WITH_AVX2),
        EXTENSION("fma", WITH_AVX2),       EXTENSION("bmi2", WITH_AVX2),
        EXTENSION("avx", WITH_AVX),        EXTENSION("sse4.2", WITH_SSE4),
        EXTENSION("popcnt", WITH_SSE4),
    };
    for (size_t i = 0; i < sizeof extensions / sizeof *extensions; i++) {
        struct cases sources = {0};
        for (size_t j = 0; !extensions[i].is_present && j < units->count; j++)
            if (may_use(&units->items[j], &extensions[i]))
                cases_add(&sources, units->items[j].path);
        if (sources.count) {
            finding(PROBLEM,
                    "%s was compiled for a processor with %s, which this one lacks, so the program "
                    "may die of SIGILL",
                    cases_text(&sources), extensions[i].name);
            remedy("compile with the -march of the oldest node, and not with -march=native");
            return;
        }
    }
}

#else

void processor_check(const struct units *units)
{
    (void)units;
}

#endif
