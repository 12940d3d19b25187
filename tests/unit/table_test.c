/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Graphs, notes and notebooks come back as they were written. */
#include "format/graph.h"
#include "notes/notes.h"
#include "tests/unit/sample.h"

enum { ROUNDS = 300, BLOCKS = 40, MOST_ITEMS = 4 * BLOCKS };

static uint32_t draw(struct sample *sample, uint64_t bound)
{
    return (uint32_t)sample_below(sample, bound);
}

static struct span some_bytes(struct sample *sample, size_t size, unsigned alphabet)
{
    uint8_t *bytes = SCRATCH_ARRAY(&sample->scratch, uint8_t, size);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(UINT8_MAX - draw(sample, alphabet));
    return (struct span){bytes, size};
}

/* Returns a table whose notebook has the one page. */
static struct table assert_comes_back(struct sample *sample, struct span page)
{
    struct writer writer = {.scratch = &sample->scratch};
    notebook_write(&writer, &(struct notebook){.page_count = 1, .pages = &page});
    struct table table = {.function_count = 1, .notebook = writer_span(&writer)};
    struct notebook read;
    assert_true(notebook_read(&table, &read, &sample->scratch));
    assert_same_bytes(page, read.pages[0]);
    return table;
}

static void bytes_come_back(void **state)
{
    (void)state;
    for (unsigned round = 0; round < ROUNDS; round++) {
        struct sample sample = sample_start(round);
        assert_comes_back(&sample, some_bytes(&sample, round, 1U << round % 9));
        sample_end(&sample);
    }
}

static void the_dullest_bytes_stay_within_the_limit_of_growth(void **state)
{
    (void)state;
    struct sample sample = sample_start(1);
    assert_comes_back(&sample, some_bytes(&sample, 1 << 22, 1));
    sample_end(&sample);
}

static void a_cut_or_a_false_size_is_refused(void **state)
{
    (void)state;
    struct sample sample = sample_start(1);
    struct notebook read;
    struct table table = assert_comes_back(&sample, some_bytes(&sample, 200, 16));
    while (table.notebook.size--)
        assert_false(notebook_read(&table, &read, &sample.scratch));

    /* Version 2, and from its third byte on, version 1. */
    static const uint8_t huge[] = {0, 2, 0xff, 0xff, 0xff, 0xff, 0x0f, 1, 2, 3, 4};
    struct scratch no_memory = {0};
    for (size_t start = 0; start <= 2; start += 2) {
        table.notebook = (struct span){huge + start, sizeof huge - start};
        assert_false(notebook_read(&table, &read, &no_memory));
    }
    sample_end(&sample);
}

static void assert_graph_comes_back(struct sample *sample)
{
    struct graph_arc arcs[MOST_ITEMS];
    bool calls[BLOCKS];
    struct graph read, graph = {BLOCKS, .arcs = arcs, .ends_with_call = calls};
    struct table_function function = {0};
    for (uint32_t block = 0; block < BLOCKS; block++) {
        calls[block] = draw(sample, 2);
        for (uint32_t left = draw(sample, 4); left--;) {
            const uint32_t targets[] = {(block + 1) % BLOCKS, GRAPH_EXIT, draw(sample, BLOCKS)};
            struct graph_arc *arc = &arcs[graph.arc_count++];
            *arc = (struct graph_arc){.from = block, .to = targets[draw(sample, 3)]};
            arc->counted = draw(sample, 2);
            arc->fake = draw(sample, 2);
            function.words[COUNTER_ARCS] += arc->counted;
        }
    }
    struct writer writer = {.scratch = &sample->scratch};
    graph_write(&writer, &function, &graph);
    function.graph = writer_span(&writer);

    assert_true(graph_read(&function, &read, &sample->scratch));
    assert_int_equal(read.arc_count, graph.arc_count);
    assert_memory_equal(read.ends_with_call, calls, sizeof calls);
    for (uint32_t i = 0; i < graph.arc_count; i++) {
        assert_int_equal(read.arcs[i].from, arcs[i].from);
        assert_int_equal(read.arcs[i].to, arcs[i].to);
        assert_int_equal(read.arcs[i].counted, arcs[i].counted);
        assert_int_equal(read.arcs[i].fake, arcs[i].fake);
    }
}

static struct notes_line place_after(struct sample *sample, uint32_t block)
{
    struct notes_line place = {block + draw(sample, 10), 0, 0};
    place.file = draw(sample, 2);
    place.line = draw(sample, draw(sample, 4) ? 20 : UINT32_MAX);
    return place;
}

static void assert_notes_come_back(struct sample *sample)
{
    struct notes_line lines[BLOCKS];
    struct notes_call calls[BLOCKS];
    for (uint32_t i = 0; i < BLOCKS; i++) {
        lines[i] = place_after(sample, i ? lines[i - 1].block : 0);
        struct notes_line place = place_after(sample, i ? calls[i - 1].block : 0);
        calls[i] = (struct notes_call){place.block, place.file, place.line, CALL_DIRECT, i % 3};
    }
    struct notes read;
    struct notes notes = {2,    1,    7,      9,      0,     false, true,
                          true, true, BLOCKS, BLOCKS, lines, calls, {{0}}};
    for (unsigned tag = 0; tag < NOTES_EXTRA_TAGS; tag++)
        notes.extras[tag] = some_bytes(sample, draw(sample, 3), 16);
    struct writer page = {.scratch = &sample->scratch}, book = page;
    notes_write(&page, &notes);
    writer_varint(&page, NOTES_EXTRA_TAGS); /* An entry that a later release might add. */
    writer_blob(&page, some_bytes(sample, 5, 16));
    const char *text[] = {"a.c", "b.h", "main"};
    struct span pages[] = {{0}, writer_span(&page)};
    notebook_write(&book, &(struct notebook){{3, text}, 2, pages});

    struct notebook notebook;
    struct table table = {.function_count = 2, .notebook = writer_span(&book)};
    struct table_function function = {0};
    assert_true(notebook_read(&table, &notebook, &sample->scratch));
    assert_false(notes_read(&notebook, &function, UINT32_MAX, &read, &sample->scratch));
    function.number = 1;
    uint32_t too_few = lines[BLOCKS - 1].block;
    assert_false(notes_read(&notebook, &function, too_few, &read, &sample->scratch));
    assert_true(notes_read(&notebook, &function, UINT32_MAX, &read, &sample->scratch));
    assert_string_equal(notebook.strings.text[read.name], "main");
    assert_memory_equal(read.lines, lines, sizeof lines);
    assert_memory_equal(read.calls, calls, sizeof calls);
    for (unsigned tag = 0; tag < NOTES_EXTRA_TAGS; tag++)
        assert_same_bytes(notes.extras[tag], read.extras[tag]);
}

static void graphs_and_notes_come_back(void **state)
{
    (void)state;
    for (unsigned round = 0; round < ROUNDS; round++) {
        struct sample sample = sample_start(round);
        assert_graph_comes_back(&sample);
        assert_notes_come_back(&sample);
        sample_end(&sample);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bytes_come_back),
        cmocka_unit_test(the_dullest_bytes_stay_within_the_limit_of_growth),
        cmocka_unit_test(a_cut_or_a_false_size_is_refused),
        cmocka_unit_test(graphs_and_notes_come_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
