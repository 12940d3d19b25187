/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "counts/repair.h"

#include "counts/balance.h"

/* The count of a site's block, where the graph does not tell it. */
enum { UNKNOWN = -1 };

static int64_t at_least_zero(int64_t count)
{
    return count < 0 ? 0 : count;
}

/* Makes a histogram's sum `wanted`. The largest bucket takes the change, which distorts least.
 * `fallback` is the bucket that leads GCC to no transformation. */
static void fit_buckets(int64_t *buckets, uint32_t count, uint32_t fallback, int64_t wanted)
{
    int64_t *largest = &buckets[fallback];
    for (uint32_t i = 0; i < count; i++) {
        buckets[i] = at_least_zero(buckets[i]);
        largest = buckets[i] > *largest ? &buckets[i] : largest;
    }
    if (wanted == UNKNOWN)
        return;
    *largest = 0;
    for (uint32_t i = 0; i < count; i++) {
        buckets[i] = buckets[i] < wanted ? buckets[i] : wanted;
        wanted -= buckets[i];
    }
    *largest = wanted;
}

/* Values may add up to less than their total, but never to more. */
static void fit_values(struct tally *tally, uint32_t word, int64_t wanted)
{
    int64_t *site = &tally->words[word];
    int64_t before = site[TOPN_TOTAL], total = wanted == UNKNOWN ? at_least_zero(before) : wanted;
    site[TOPN_TOTAL] = total;
    site[TOPN_DROPPED] = at_least_zero(site[TOPN_DROPPED]);

    size_t count;
    struct tally_value *values = tally_site(tally, word, &count), *largest = values;
    int64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        values[i].count = at_least_zero(values[i].count);
        sum = count_add(sum, values[i].count);
        largest = values[i].count > largest->count ? &values[i] : largest;
    }
    if (!count || sum == total || (sum < total && sum != before))
        return;
    largest->count = at_least_zero(largest->count + (total - sum));
    for (size_t i = 0; i < count; i++) {
        values[i].count = values[i].count < total ? values[i].count : total;
        total -= values[i].count;
    }
}

/* An indirect call's total leaves out targets that are not instrumented, and GCC does not check it.
 */
static void fit_sites(const struct table_function *function, const struct graph *graph,
                      const struct flow *flow, struct tally *tally)
{
    for (unsigned kind = COUNTER_INTERVAL; kind <= COUNTER_INDIRECT; kind++) {
        uint32_t size = graph_site_words(kind), sites = graph_site_count(function, kind);
        for (uint32_t site = 0; site < sites; site++) {
            uint32_t word = function->first[kind] + site * size;
            uint32_t block =
                flow && kind != COUNTER_INDIRECT ? graph->site_blocks[kind][site] : GRAPH_ENTRY;
            int64_t wanted = block == GRAPH_ENTRY ? UNKNOWN : at_least_zero(flow->blocks[block]);
            if (counter_has_values(kind))
                fit_values(tally, word, wanted);
            else
                fit_buckets(&tally->words[word], size, kind == COUNTER_INTERVAL ? 2 : 0, wanted);
        }
    }
    int64_t *average = &tally->words[function->first[COUNTER_AVERAGE]];
    for (uint32_t i = 0; i + 1 < function->words[COUNTER_AVERAGE]; i += 2)
        if (average[i + 1] < 0)
            average[i] = average[i + 1] = 0;
}

static bool has_counts(const struct table_function *function, const struct tally *tally)
{
    int64_t bits = 0;
    for (unsigned kind = 0; counter_is_sum(kind) && !bits; kind++) {
        const int64_t *words = &tally->words[function->first[kind]];
        for (uint32_t i = 0; i < function->words[kind]; i++)
            bits |= words[i];
    }
    return bits != 0;
}

static bool repair_function(const struct table_function *function, struct tally *tally,
                            enum balance_rule rule, struct scratch *scratch)
{
    int64_t *counters = &tally->words[function->first[COUNTER_ARCS]];
    struct graph graph;
    struct flow flow;
    bool solved =
        graph_read(function, &graph, scratch) && flow_solve(&graph, counters, &flow, scratch);
    if (solved ? !balance_flow(&graph, &flow, rule, scratch) : scratch->exhausted)
        return false;

    for (uint32_t i = 0, next = 0; solved && i < graph.arc_count; i++)
        if (graph.arcs[i].counted)
            counters[next++] = flow.arcs[i];
    for (uint32_t i = 0; !solved && i < function->words[COUNTER_ARCS]; i++)
        counters[i] = at_least_zero(counters[i]);
    fit_sites(function, &graph, solved ? &flow : NULL, tally);
    return true;
}

static bool repair(const struct table *table, struct tally *tally, enum balance_rule rule,
                   struct scratch *scratch)
{
    bool done = true;
    struct scratch_mark mark = scratch_mark(scratch);
    for (struct table_walk walk = table_walk(table); done && tally->words && table_next(&walk);) {
        if (!has_counts(&walk.function, tally))
            continue;
        done = repair_function(&walk.function, tally, rule, scratch);
        scratch_rewind(scratch, mark);
    }

    /* Also drops the values of functions that were passed over. */
    size_t kept = 0;
    for (size_t i = 0; tally->words && i < tally->value_count; i++)
        if (tally->values[i].count > 0 && tally->words[tally->values[i].word + TOPN_TOTAL] > 0)
            tally->values[kept++] = tally->values[i];
    tally->value_count = kept;
    return done;
}

bool repair_complete(const struct table *table, struct tally *tally, struct scratch *scratch)
{
    bool has_values = table->kinds & 1U << COUNTER_FIRST_RUN;
    return repair(table, tally, has_values ? BALANCE_FOR_OPTIMISER : BALANCE_PROVEN, scratch);
}

bool repair_trim(const struct table *table, struct tally *tally, struct scratch *scratch)
{
    return repair(table, tally, BALANCE_TRIM, scratch);
}
