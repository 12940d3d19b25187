/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* The counts of one object, as GCC defines them for a .gcda.
 *
 * A tally is what the runtime derives, what files store and what the commands add up. Its words are
 * ordered by kind, then by function, so each rule of counts/combine.h covers one range. Its memory
 * comes from the scratch that is passed in; a function returns false when that runs out.
 * Async-signal-safe. */
#ifndef ARCTALLY_FORMAT_TALLY_H
#define ARCTALLY_FORMAT_TALLY_H

#include "base/scratch.h"

#include <stdint.h>

/* In GCC's order. The comment gives the words of one site, and the rule if it is not a sum. */
enum counter_kind {
    COUNTER_ARCS,       /* count */
    COUNTER_INTERVAL,   /* quotient 0, quotient 1, above, below */
    COUNTER_POW2,       /* other values, powers of two */
    COUNTER_TOPN,       /* total, dropped (see below); the values are kept apart */
    COUNTER_INDIRECT,   /* the same, with profile ids for values */
    COUNTER_AVERAGE,    /* sum, count */
    COUNTER_IOR,        /* bits: or */
    COUNTER_FIRST_RUN,  /* order, or 0 for never: least that is not 0 */
    COUNTER_CONDITIONS, /* bits: or (GCC 14) */
    COUNTER_PATHS,      /* bits: or (GCC 15) */
    COUNTER_KINDS
};

/* The words of a top-N site. The total is never negated here: where a .gcda has a negative one,
 * `dropped` is not 0. It is summed like any count, so it can be subtracted again. */
enum { TOPN_TOTAL, TOPN_DROPPED, TOPN_WORDS };

/* The most words that one object may have. */
enum { TALLY_WORD_LIMIT = 1 << 28 };

static inline bool counter_has_values(unsigned kind)
{
    return kind == COUNTER_TOPN || kind == COUNTER_INDIRECT;
}

static inline bool counter_is_sum(unsigned kind)
{
    return kind <= COUNTER_AVERAGE;
}

/* Words start[kind] up to start[kind + 1] are of that kind. */
struct tally_shape {
    uint32_t start[COUNTER_KINDS + 1];
};

struct tally_value {
    uint32_t word; /* The site's first word. */
    int64_t value;
    int64_t count;
};

/* Start with {.shape = ...}. Most objects are never run, and then take no memory. */
struct tally {
    struct tally_shape shape;
    int64_t *words; /* Null means all zero. */
    /* In a normal tally: sorted by word and value, with no repeat and no count of 0. */
    struct tally_value *values;
    size_t value_count, value_capacity;
};

static inline uint32_t tally_size(const struct tally *tally)
{
    return tally->shape.start[COUNTER_KINDS];
}

static inline enum counter_kind tally_kind_of(const struct tally *tally, uint32_t word)
{
    unsigned kind = 0;
    while (word >= tally->shape.start[kind + 1])
        kind++;
    return (enum counter_kind)kind;
}

static inline int64_t count_add(int64_t a, int64_t b)
{
    int64_t sum;
    if (__builtin_add_overflow(a, b, &sum))
        return b < 0 ? INT64_MIN : INT64_MAX;
    return sum;
}

/* The words, made on first use. */
int64_t *tally_words(struct tally *tally, struct scratch *scratch);

/* Makes room for `more` values. */
bool tally_reserve_values(struct tally *tally, size_t more, struct scratch *scratch);

/* Adds a value in any order. Call tally_normalise before anything else reads the values. */
bool tally_append(struct tally *tally, struct tally_value value, struct scratch *scratch);
void tally_normalise(struct tally *tally);

/* The order of a normal tally's values. */
static inline bool tally_value_precedes(const struct tally_value *a, const struct tally_value *b)
{
    return a->word != b->word ? a->word < b->word : a->value < b->value;
}

/* The values of the site at `word`; their number goes to `count`. */
struct tally_value *tally_site(const struct tally *tally, uint32_t word, size_t *count);

bool tally_is_empty(const struct tally *tally);

/* Sorts by word, then value, in place. */
void tally_sort_values(struct tally_value *values, size_t count);

#endif
