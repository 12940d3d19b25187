/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A portable profile in memory, while it is being added up.
 *
 * Counts are added only where a function is the same in every block. Other forms of it, from other
 * releases or other objects, are kept side by side. The compiler fits each to the code that it has,
 * and adds them then. So a sum does not depend on the order of its inputs. */
#ifndef ARCTALLY_PORTABLE_SUM_H
#define ARCTALLY_PORTABLE_SUM_H

#include "format/gcda.h"
#include "portable/function.h"

struct portable_unit {
    const char *source;
    struct gcda_summary summary; /* GCC derives from this how large a hot count is. */
};

/* Start with {.scratch = heap_scratch()}. What the arrays point to is in the scratch. */
struct portable_sum {
    struct scratch scratch;
    struct portable_function *functions;
    size_t function_count;
    struct portable_unit *units;
    size_t unit_count;
};

void portable_sum_add_function(struct portable_sum *sum, const struct portable_function *function);
void portable_sum_add_unit(struct portable_sum *sum, struct portable_unit unit);

/* Multiplies the counts by numerator / denominator. A weight, unlike a scale, multiplies the number
 * of runs too. */
void portable_sum_scale(struct portable_sum *sum, int64_t numerator, int64_t denominator,
                        bool is_weight);

/* Adds all of `more`, which must then outlive the sum. */
void portable_sum_add(struct portable_sum *sum, const struct portable_sum *more);

/* Adds up what is equal. Units are then sorted by source, and functions by source and name, with
 * the shared ones last. */
void portable_sum_settle(struct portable_sum *sum);

/* Whether two functions of a sum are forms of one function. */
bool portable_same_function(const struct portable_function *a, const struct portable_function *b);

void portable_sum_free(struct portable_sum *sum);

#endif
