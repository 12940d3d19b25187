/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One function of a portable profile: its counts, and all that is needed to find it and its blocks
 * in another compilation. It holds no line, no path and none of GCC's ids.
 *
 * Every scratch in this folder must be a heap_scratch (cli/memory.h), so nothing fails for lack of
 * memory. */
#ifndef ARCTALLY_PORTABLE_FUNCTION_H
#define ARCTALLY_PORTABLE_FUNCTION_H

#include "format/graph.h"
#include "portable/signature.h"

/* GCC holds counts in 61 bits. This leaves room to add some up. */
#define PORTABLE_COUNT_LIMIT (INT64_C(1) << 56)

enum { PORTABLE_SITE_WORDS = 4, PORTABLE_SITE_VALUES = 32 };

/* A value profile. An indirect call's values are the portable ids of its targets. */
struct portable_site {
    uint32_t kind;  /* From COUNTER_INTERVAL to COUNTER_IOR. */
    uint32_t block; /* GRAPH_ENTRY if it is not known. */
    int64_t words[PORTABLE_SITE_WORDS];
    uint32_t value_count;
    struct tally_value *values; /* Sorted by value. Their `word` is 0. */
};

/* Files store these bits. */
enum portable_flags {
    PORTABLE_PUBLIC = 1,
    PORTABLE_SHARED = 2,   /* Inline or a template. The copies of all objects are summed. */
    PORTABLE_INCLUDED = 4, /* It is defined in a header, and not in the source that was compiled. */
    PORTABLE_COARSE = 8,   /* Its signatures are those of signature_coarse. */
    /* The same training run also had another form of it, from the same source under other options.
     * Such forms are not releases of one function, so their counts are not to be added. */
    PORTABLE_ALTERNATIVE = 16,
    PORTABLE_RAN = 32,
    PORTABLE_SHAPE_ONLY = 64, /* Its graph is from a .gcno, and its signatures are all 0. */
    PORTABLE_ALL_FLAGS = 127,
};

static inline uint32_t portable_linkage_flags(bool is_public, bool is_shared, bool is_included)
{
    uint32_t flags = is_public ? (uint32_t)PORTABLE_PUBLIC : 0;
    return is_shared ? flags | PORTABLE_SHARED : is_included ? flags | PORTABLE_INCLUDED : flags;
}

struct portable_function {
    const char *name; /* The assembler name. */
    /* As much of the end of its unit's path as tells that from the other units. A shared function
     * belongs to no unit, and has the base name of the file that defines it. */
    const char *source;
    uint32_t flags;
    uint32_t digest; /* Of the graph and the signatures. */

    /* The rest is stored only for a function that ran. */
    int64_t first_run;
    struct graph graph; /* Which arcs are `counted` has no meaning, and it has no site_blocks. */
    uint32_t *signatures;
    int64_t *counts; /* Of every arc. */
    uint32_t site_count;
    struct portable_site *sites; /* By kind, then in GCC's order. */
};

/* The words of one site of that kind. */
uint32_t portable_site_words(unsigned kind);

/* Adds the words and values of a site of the same kind. */
void portable_site_add(struct portable_site *site, const struct portable_site *more,
                       struct scratch *scratch);

/* Multiplies its counts by numerator / denominator, rounding down. */
void portable_site_scale(struct portable_site *site, int64_t numerator, int64_t denominator);

/* Keeps the commonest values, as a .gcda does, and of an address only what GCC uses. */
void portable_site_trim(struct portable_site *site);

uint32_t portable_digest(const struct graph *graph, const uint32_t *signatures);

/* Writes signature_coarse of each block's signature to `coarse`, which may be the same array. */
void portable_coarsen(const struct graph *graph, const uint32_t *signatures, uint32_t *coarse);

/* Whether both have the same arcs, in the same order. */
bool portable_same_shape(const struct graph *a, const struct graph *b);

/* What stands for the function in an indirect call's site. It is a valid profile id for GCC. */
uint32_t portable_id(const struct portable_function *function);

/* The sum of its blocks' counts. */
int64_t portable_weight(const struct portable_function *function);

/* Multiplies its counts by numerator / denominator. A count that was not 0 does not become 0. */
void portable_scale(struct portable_function *function, int64_t numerator, int64_t denominator);

#endif
