/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "portable/function.h"

#include "base/checksum.h"

#include <stdlib.h>
#include <string.h>

/* Addresses are random above this alignment, so more of it would differ from run to run. */
enum { WIDEST_ALIGNMENT = 16 };

uint32_t portable_site_words(unsigned kind)
{
    return kind == COUNTER_INTERVAL ? 4 : kind == COUNTER_IOR ? 1 : 2;
}

static void add_values(struct portable_site *site, const struct portable_site *more,
                       struct scratch *scratch)
{
    struct tally sum = {0};
    tally_reserve_values(&sum, site->value_count + more->value_count, scratch);
    for (uint32_t i = 0; i < site->value_count; i++)
        tally_append(&sum, site->values[i], scratch);
    for (uint32_t i = 0; i < more->value_count; i++)
        tally_append(&sum, more->values[i], scratch);
    tally_normalise(&sum);
    site->values = sum.values;
    site->value_count = (uint32_t)sum.value_count;
}

void portable_site_add(struct portable_site *site, const struct portable_site *more,
                       struct scratch *scratch)
{
    for (uint32_t i = 0; i < portable_site_words(site->kind); i++)
        site->words[i] = site->kind == COUNTER_IOR ? site->words[i] | more->words[i]
                                                   : count_add(site->words[i], more->words[i]);
    if (more->value_count)
        add_values(site, more, scratch);
}

static int64_t scaled(int64_t count, int64_t numerator, int64_t denominator)
{
    __int128 product = (__int128)count * numerator / denominator;
    return product > INT64_MAX ? INT64_MAX : product < -INT64_MAX ? -INT64_MAX : (int64_t)product;
}

void portable_site_scale(struct portable_site *site, int64_t numerator, int64_t denominator)
{
    /* That values were dropped stays true, and an address's bits are no count. */
    uint32_t counts = counter_has_values(site->kind) ? 1
                      : site->kind == COUNTER_IOR    ? 0
                                                     : portable_site_words(site->kind);
    for (uint32_t i = 0; i < counts; i++)
        site->words[i] = scaled(site->words[i], numerator, denominator);
    for (uint32_t i = 0; i < site->value_count; i++)
        site->values[i].count = scaled(site->values[i].count, numerator, denominator);
}

static int commonest_first(const void *left, const void *right)
{
    const struct tally_value *a = left, *b = right;
    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    return (a->value > b->value) - (a->value < b->value);
}

void portable_site_trim(struct portable_site *site)
{
    if (site->kind == COUNTER_IOR && site->words[0]) {
        uint64_t bits = (uint64_t)site->words[0] | WIDEST_ALIGNMENT;
        site->words[0] = (int64_t)(bits & -bits);
    }
    if (!counter_has_values(site->kind))
        return;
    bool dropped = site->words[TOPN_DROPPED] || site->value_count > PORTABLE_SITE_VALUES;
    site->words[TOPN_DROPPED] = dropped;
    if (!site->value_count)
        return;
    qsort(site->values, site->value_count, sizeof *site->values, commonest_first);
    if (site->value_count > PORTABLE_SITE_VALUES)
        site->value_count = PORTABLE_SITE_VALUES;
    while (site->value_count && site->values[site->value_count - 1].count <= 0)
        site->value_count--;
    tally_sort_values(site->values, site->value_count);
}

uint32_t portable_digest(const struct graph *graph, const uint32_t *signatures)
{
    uint64_t hash = checksum(
        (struct span){(const uint8_t *)signatures, graph->block_count * sizeof *signatures});
    for (const struct graph_arc *arc = graph->arcs; arc < graph->arcs + graph->arc_count; arc++)
        hash = checksum_number(hash, (uint64_t)arc->from << 32 | arc->to << 1 | arc->fake);
    return (uint32_t)(hash >> 32);
}

void portable_coarsen(const struct graph *graph, const uint32_t *signatures, uint32_t *coarse)
{
    const struct graph_arc *arc = graph->arcs, *end = arc + graph->arc_count;
    for (uint32_t block = 0; block < graph->block_count; block++) {
        uint32_t ways = 0;
        for (; arc < end && arc->from == block; arc++)
            ways += !arc->fake;
        coarse[block] = signature_coarse(signatures[block], ways > 1);
    }
}

bool portable_same_shape(const struct graph *a, const struct graph *b)
{
    if (a->block_count != b->block_count || a->arc_count != b->arc_count)
        return false;
    for (uint32_t i = 0; i < a->arc_count; i++)
        if (a->arcs[i].from != b->arcs[i].from || a->arcs[i].to != b->arcs[i].to ||
            a->arcs[i].fake != b->arcs[i].fake)
            return false;
    return true;
}

static uint64_t hash_text(uint64_t earlier, const char *text)
{
    return checksum_after(earlier, (struct span){(const uint8_t *)text, strlen(text)});
}

uint32_t portable_id(const struct portable_function *function)
{
    uint64_t hash = hash_text(0, function->name);
    if (!(function->flags & (PORTABLE_PUBLIC | PORTABLE_SHARED)))
        hash = hash_text(hash, function->source);
    uint32_t id = (uint32_t)(hash >> 33);
    return id ? id : 1;
}

int64_t portable_weight(const struct portable_function *function)
{
    int64_t weight = 0;
    for (uint32_t i = 0; i < function->graph.arc_count; i++)
        if (function->graph.arcs[i].to != GRAPH_EXIT && function->counts[i] > 0)
            weight = count_add(weight, function->counts[i]);
    return weight;
}

void portable_scale(struct portable_function *function, int64_t numerator, int64_t denominator)
{
    for (uint32_t i = 0; i < function->graph.arc_count; i++) {
        int64_t count = scaled(function->counts[i], numerator, denominator);
        function->counts[i] = count || !numerator ? count : function->counts[i] > 0;
    }
    for (uint32_t i = 0; i < function->site_count; i++)
        portable_site_scale(&function->sites[i], numerator, denominator);
}
