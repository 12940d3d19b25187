/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "portable/sum.h"

#include "cli/memory.h"

#include <stdlib.h>
#include <string.h>

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

void portable_sum_add_function(struct portable_sum *sum, const struct portable_function *function)
{
    *APPEND(sum->functions, sum->function_count) = *function;
}

void portable_sum_add_unit(struct portable_sum *sum, struct portable_unit unit)
{
    *APPEND(sum->units, sum->unit_count) = unit;
}

static int64_t scaled_summary(int64_t count, int64_t numerator, int64_t denominator)
{
    __int128 product = (__int128)count * numerator / denominator;
    return product > INT64_MAX ? INT64_MAX : (int64_t)product;
}

void portable_sum_scale(struct portable_sum *sum, int64_t numerator, int64_t denominator,
                        bool is_weight)
{
    for (size_t i = 0; i < sum->function_count; i++)
        portable_scale(&sum->functions[i], numerator, denominator);
    for (size_t i = 0; i < sum->unit_count; i++) {
        struct gcda_summary *summary = &sum->units[i].summary;
        summary->sum_max = scaled_summary(summary->sum_max, numerator, denominator);
        if (is_weight)
            summary->runs = scaled_summary(summary->runs, numerator, denominator);
    }
}

void portable_sum_add(struct portable_sum *sum, const struct portable_sum *more)
{
    for (size_t i = 0; i < more->function_count; i++)
        portable_sum_add_function(sum, &more->functions[i]);
    for (size_t i = 0; i < more->unit_count; i++)
        portable_sum_add_unit(sum, more->units[i]);
}

static int compare_names(const struct portable_function *a, const struct portable_function *b)
{
    int order = COMPARE(a->flags & PORTABLE_SHARED, b->flags & PORTABLE_SHARED);
    if (!order)
        order = strcmp(a->source, b->source);
    return order ? order : strcmp(a->name, b->name);
}

bool portable_same_function(const struct portable_function *a, const struct portable_function *b)
{
    return compare_names(a, b) == 0;
}

static uint32_t signature_kind(const struct portable_function *function)
{
    return function->flags & (PORTABLE_COARSE | PORTABLE_SHAPE_ONLY);
}

/* Within one form, those that ran come first. One of them may have sites and another none, if only
 * one training had value profiles. */
static int compare_forms(const void *left, const void *right)
{
    const struct portable_function *a = left, *b = right;
    int order = compare_names(a, b);
    if (!order)
        order = COMPARE(a->digest, b->digest);
    if (!order)
        order = COMPARE(signature_kind(a), signature_kind(b));
    if (!order)
        order = COMPARE(b->flags & PORTABLE_RAN, a->flags & PORTABLE_RAN);
    return order ? order : COMPARE(b->site_count, a->site_count);
}

static bool same_sites(const struct portable_function *a, const struct portable_function *b)
{
    for (uint32_t i = 0; i < a->site_count && a->site_count == b->site_count; i++)
        if (a->sites[i].kind != b->sites[i].kind)
            return false;
    return a->site_count == b->site_count;
}

static bool same_form(const struct portable_function *a, const struct portable_function *b)
{
    return portable_same_function(a, b) && a->digest == b->digest &&
           signature_kind(a) == signature_kind(b) &&
           (!(b->flags & PORTABLE_RAN) || portable_same_shape(&a->graph, &b->graph));
}

static void add_counts(struct portable_function *sum, const struct portable_function *more,
                       struct scratch *scratch)
{
    sum->flags |= more->flags;
    if (!(more->flags & PORTABLE_RAN))
        return;
    if (more->first_run && (!sum->first_run || more->first_run < sum->first_run))
        sum->first_run = more->first_run;
    for (uint32_t i = 0; i < sum->graph.arc_count; i++)
        sum->counts[i] = count_add(sum->counts[i], more->counts[i]);
    if (same_sites(sum, more))
        for (uint32_t i = 0; i < sum->site_count; i++)
            portable_site_add(&sum->sites[i], &more->sites[i], scratch);
}

static void settle_functions(struct portable_sum *sum)
{
    struct portable_function *functions = sum->functions;
    qsort(functions, sum->function_count, sizeof *functions, compare_forms);
    size_t kept = 1;
    for (size_t i = 1; i < sum->function_count; i++) {
        if (same_form(&functions[kept - 1], &functions[i]))
            add_counts(&functions[kept - 1], &functions[i], &sum->scratch);
        else
            functions[kept++] = functions[i];
    }
    sum->function_count = kept;
}

static int compare_units(const void *a, const void *b)
{
    return strcmp(((const struct portable_unit *)a)->source,
                  ((const struct portable_unit *)b)->source);
}

static void settle_units(struct portable_sum *sum)
{
    struct portable_unit *units = sum->units;
    qsort(units, sum->unit_count, sizeof *units, compare_units);
    size_t kept = 1;
    for (size_t i = 1; i < sum->unit_count; i++) {
        struct gcda_summary *last = &units[kept - 1].summary;
        if (compare_units(&units[kept - 1], &units[i]) == 0) {
            last->runs = count_add(last->runs, units[i].summary.runs);
            last->sum_max = count_add(last->sum_max, units[i].summary.sum_max);
        } else {
            units[kept++] = units[i];
        }
    }
    sum->unit_count = kept;
}

void portable_sum_settle(struct portable_sum *sum)
{
    if (sum->function_count)
        settle_functions(sum);
    if (sum->unit_count)
        settle_units(sum);
}

void portable_sum_free(struct portable_sum *sum)
{
    free(sum->functions);
    free(sum->units);
    scratch_release(&sum->scratch);
    *sum = (struct portable_sum){.scratch = heap_scratch()};
}
