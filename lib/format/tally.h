/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* The counts of one object, as GCC defines them, and the rules for combining two such sets.
 *
 * A tally is what the runtime derives, what files store and what the commands add up. Its words are
 * ordered by kind, then by function, so each rule covers one range. Its memory comes from the
 * scratch that is passed in; a function returns false when that runs out. Async-signal-safe. */
#ifndef ARCTALLY_FORMAT_TALLY_H
#define ARCTALLY_FORMAT_TALLY_H

#include "format/scratch.h"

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

static inline int64_t count_add(int64_t a, int64_t b)
{
    int64_t sum;
    if (__builtin_add_overflow(a, b, &sum))
        return b < 0 ? INT64_MIN : INT64_MAX;
    return sum;
}

/* What a word of this kind holds after a and b have been combined. */
static inline int64_t count_combine(unsigned kind, int64_t a, int64_t b)
{
    if (counter_is_sum(kind))
        return count_add(a, b);
    if (kind == COUNTER_FIRST_RUN)
        return a == 0 || (b != 0 && b < a) ? b : a;
    return a | b;
}

/* The words, made on first use. */
int64_t *tally_words(struct tally *tally, struct scratch *scratch);

/* Adds a value in any order. Call tally_normalise before anything else reads the values. */
bool tally_append(struct tally *tally, struct tally_value value, struct scratch *scratch);
void tally_normalise(struct tally *tally);

/* The values of the site at `word`; their number goes to `count`. */
struct tally_value *tally_site(const struct tally *tally, uint32_t word, size_t *count);

/* into += from, by each kind's rule. Sums saturate, and values are the exact union. Both are normal
 * and of one shape. Adding to an empty tally makes a copy. */
bool tally_add(struct tally *into, const struct tally *from, struct scratch *scratch);

/* What `now` has over `before`: empty if they are equal. Sums and values may come out negative,
 * which repair.h puts right. The other kinds are as in `now`, since combining them twice is
 * harmless. */
bool tally_subtract(struct tally *difference, const struct tally *now, const struct tally *before,
                    struct scratch *scratch);

bool tally_is_empty(const struct tally *tally);

/* The largest arc counter, from which GCC's sum_max is made. */
int64_t tally_largest_arc(const struct tally *tally);

/* Sorts by word, then value, in place. */
void tally_sort_values(struct tally_value *values, size_t count);

#endif
