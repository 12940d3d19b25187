/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Walks at random through random functions, stops anywhere, and holds the repair to the truth. */
#include "base/pages.h"
#include "counts/flow.h"
#include "counts/repair.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { MOST_BLOCKS = 24, MOST_ARCS = 3 * MOST_BLOCKS, FIRST_BLOCK = 2, FUNCTIONS = 500 };

/* A function with one pow2 site and one top-N site, both in `site_block`. */
struct sample {
    struct graph graph;
    struct graph_arc arcs[MOST_ARCS];
    bool ends_with_call[MOST_BLOCKS];
    uint32_t site_block;
    struct table table;

    struct tally raw;
    int64_t truth[MOST_ARCS];
};

static struct scratch scratch = {.source = &pages_source};
static unsigned seed;

static uint32_t below(uint32_t bound)
{
    return (uint32_t)rand_r(&seed) % bound;
}

static void add_arc(struct sample *sample, struct graph_arc arc)
{
    sample->arcs[sample->graph.arc_count++] = arc;
}

/* The tree is a chain through the blocks. Jumps and the ways out have the counters. */
static void draw_graph(struct sample *sample)
{
    uint32_t count = FIRST_BLOCK + 2 + below(MOST_BLOCKS - FIRST_BLOCK - 2);
    sample->graph = (struct graph){
        .block_count = count, .arcs = sample->arcs, .ends_with_call = sample->ends_with_call};
    add_arc(sample, (struct graph_arc){GRAPH_ENTRY, FIRST_BLOCK, false, false});
    for (uint32_t block = FIRST_BLOCK; block < count; block++) {
        bool is_last = block + 1 == count;
        add_arc(sample,
                (struct graph_arc){block, is_last ? GRAPH_EXIT : block + 1, is_last, false});
        uint32_t to = FIRST_BLOCK + below(count - FIRST_BLOCK);
        sample->ends_with_call[block] = below(4) == 0;
        if (sample->ends_with_call[block])
            add_arc(sample, (struct graph_arc){block, GRAPH_EXIT, true, true});
        else if (below(2))
            add_arc(sample, (struct graph_arc){block, to, true, false});
    }
    sample->site_block = FIRST_BLOCK + below(count - FIRST_BLOCK);
    sample->graph.site_blocks[COUNTER_POW2] = &sample->site_block;
    sample->graph.site_blocks[COUNTER_TOPN] = &sample->site_block;
}

static struct sample *draw_sample(void)
{
    scratch_release(&scratch);
    struct sample *sample = SCRATCH_ARRAY(&scratch, struct sample, 1);
    draw_graph(sample);
    struct table_function function = {.words = {[COUNTER_POW2] = 2, [COUNTER_TOPN] = TOPN_WORDS}};
    for (uint32_t i = 0; i < sample->graph.arc_count; i++)
        function.words[COUNTER_ARCS] += sample->arcs[i].counted;

    struct writer graph = {.scratch = &scratch}, table = graph;
    graph_write(&graph, &function, &sample->graph);
    function.graph = writer_span(&graph);
    table_write(&table, &(struct table){.kinds = 0xff, .gcda_path = "", .function_count = 1},
                &function);
    struct cursor cursor = cursor_over(writer_span(&table));
    assert_true(table_read(&cursor, &sample->table));
    sample->raw.shape = sample->table.shape;
    assert_non_null(tally_words(&sample->raw, &scratch));
    return sample;
}

static void count_sites(struct sample *sample)
{
    const uint32_t *start = sample->raw.shape.start;
    sample->raw.words[start[COUNTER_POW2] + below(2)]++;
    sample->raw.words[start[COUNTER_TOPN] + TOPN_TOTAL]++;
    struct tally_value value = {start[COUNTER_TOPN], below(3), 1};
    assert_true(tally_append(&sample->raw, value, &scratch));
    tally_normalise(&sample->raw);
}

/* Moves a thread on by one arc. Calls always return. */
static uint32_t step(struct sample *sample, uint32_t block)
{
    if (block == sample->site_block)
        count_sites(sample);
    uint32_t arc = 0, counter = 0;
    for (; sample->arcs[arc].from != block; arc++)
        counter += sample->arcs[arc].counted;
    const struct graph_arc *other = &sample->arcs[arc + 1];
    if (block != GRAPH_ENTRY && other->from == block && !other->fake && below(3) == 0)
        counter += sample->arcs[arc++].counted;
    sample->truth[arc]++;
    sample->raw.words[counter] += sample->arcs[arc].counted;
    return flow_node(sample->arcs[arc].to);
}

static void finish(struct sample *sample, uint32_t block)
{
    while (block != GRAPH_ENTRY)
        block = step(sample, block);
}

static struct tally snapshot(const struct sample *sample)
{
    struct tally tally = {.shape = sample->raw.shape};
    assert_true(tally_add(&tally, &sample->raw, &scratch));
    assert_true(repair_complete(&sample->table, &tally, &scratch));
    return tally;
}

/* What GCC demands of a profile. */
static struct flow assert_sound(const struct sample *sample, struct tally *tally)
{
    struct flow flow;
    const int64_t *words = tally_words(tally, &scratch);
    assert_true(flow_solve(&sample->graph, words, &flow, &scratch));
    for (uint32_t i = 0; i < sample->graph.arc_count; i++)
        assert_true(flow.arcs[i] >= 0 || sample->arcs[i].fake);

    const int64_t *buckets = &words[tally->shape.start[COUNTER_POW2]];
    int64_t left = flow.blocks[sample->site_block];
    assert_true(buckets[0] >= 0 && buckets[1] >= 0);
    assert_int_equal(buckets[0] + buckets[1], left);
    assert_int_equal(words[tally->shape.start[COUNTER_TOPN] + TOPN_TOTAL], left);
    for (size_t i = 0; i < tally->value_count; left -= tally->values[i++].count)
        assert_in_range(tally->values[i].count, 1, left);
    return flow;
}

static void assert_near_truth(const struct sample *sample, struct tally *tally, int64_t bound)
{
    struct flow flow = assert_sound(sample, tally);
    for (uint32_t i = 0; i < sample->graph.arc_count; i++)
        assert_in_range(llabs(flow.arcs[i] - sample->truth[i]), 0, bound);
}

static void whole_runs_are_left_alone(void **state)
{
    (void)state;
    for (unsigned i = 0; i < FUNCTIONS; i++) {
        struct sample *sample = draw_sample();
        for (uint32_t runs = below(5); runs > 0; runs--)
            finish(sample, step(sample, GRAPH_ENTRY));
        struct tally tally = snapshot(sample), difference;
        assert_near_truth(sample, &tally, 0);
        assert_true(tally_subtract(&difference, &tally, &sample->raw, &scratch));
        assert_true(tally_is_empty(&difference));
    }
}

static void each_open_frame_costs_at_most_two(void **state)
{
    (void)state;
    for (unsigned i = 0; i < 10 * FUNCTIONS; i++) {
        struct sample *sample = draw_sample();
        int64_t open = 0;
        for (uint32_t threads = 1 + below(4); threads > 0; threads--) {
            uint32_t block = GRAPH_ENTRY;
            for (uint32_t steps = below(60); steps > 0; steps--)
                block = step(sample, block);
            open += block != GRAPH_ENTRY;
        }
        struct tally tally = snapshot(sample);
        assert_near_truth(sample, &tally, 2 * open);
    }
}

static void repair_covers_only_what_ran(void **state)
{
    (void)state;
    for (unsigned i = 0; i < 10 * FUNCTIONS; i++) {
        struct sample *sample = draw_sample();
        sample->table.kinds &= ~(1U << COUNTER_FIRST_RUN);
        uint32_t block = GRAPH_ENTRY;
        for (uint32_t steps = below(60); steps > 0; steps--)
            block = step(sample, block);
        struct tally tally = snapshot(sample);
        struct flow flow = assert_sound(sample, &tally);
        for (uint32_t arc = 0; arc < sample->graph.arc_count; arc++)
            assert_true(sample->truth[arc] || sample->arcs[arc].fake || !flow.arcs[arc]);
    }
}

static void flush(const struct sample *sample, struct tally *written)
{
    struct tally now = snapshot(sample), unwritten;
    assert_true(tally_subtract(&unwritten, &now, written, &scratch));
    assert_true(repair_trim(&sample->table, &unwritten, &scratch));
    assert_sound(sample, &unwritten);
    assert_true(tally_add(written, &unwritten, &scratch));
}

static void errors_do_not_add_up_over_flushes(void **state)
{
    (void)state;
    for (unsigned i = 0; i < FUNCTIONS / 5; i++) {
        struct sample *sample = draw_sample();
        struct tally written = {.shape = sample->raw.shape};
        uint32_t block = GRAPH_ENTRY;
        for (unsigned flushes = 0; flushes < 1000; flushes++) {
            for (uint32_t steps = below(10); steps > 0; steps--)
                block = step(sample, block);
            flush(sample, &written);
        }
        finish(sample, block);
        flush(sample, &written);
        assert_near_truth(sample, &written, 1);
    }
}

static void any_counts_become_sound(void **state)
{
    (void)state;
    for (unsigned i = 0; i < 10 * FUNCTIONS; i++) {
        struct sample *sample = draw_sample();
        for (uint32_t word = 0; word < tally_size(&sample->raw); word++)
            sample->raw.words[word] = ((int64_t)below(9) - 3) * (INT64_C(1) << below(40));
        struct tally tally = snapshot(sample);
        assert_sound(sample, &tally);
        assert_true(repair_trim(&sample->table, &sample->raw, &scratch));
        assert_sound(sample, &sample->raw);
    }
}

static void extreme_counts_do_not_hang(void **state)
{
    (void)state;
    static const int64_t extremes[] = {INT64_MIN, INT64_MIN + 1, -1, 0, 1, INT64_MAX};
    for (unsigned i = 0; i < FUNCTIONS; i++) {
        struct sample *sample = draw_sample();
        for (uint32_t word = 0; word < tally_size(&sample->raw); word++)
            sample->raw.words[word] = extremes[below(sizeof extremes / sizeof *extremes)];
        snapshot(sample);
        assert_true(repair_trim(&sample->table, &sample->raw, &scratch));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whole_runs_are_left_alone),
        cmocka_unit_test(each_open_frame_costs_at_most_two),
        cmocka_unit_test(repair_covers_only_what_ran),
        cmocka_unit_test(errors_do_not_add_up_over_flushes),
        cmocka_unit_test(any_counts_become_sound),
        cmocka_unit_test(extreme_counts_do_not_hang),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
