/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/tests/table.h"

#include "cli/memory.h"

#include <stdlib.h>

enum { SHOWN = MEASURE_BRANCHES + 1 };

struct test_row {
    const char *name;
    size_t covers[SHOWN], own[SHOWN];
};

static const struct column ALONE_COLUMNS[] = {
    {"lines", "lines"},
    {"functions", "functions"},
    {"branches", "branches"},
    {"lines_alone", "lines alone"},
    {"functions_alone", "functions alone"},
    {"branches_alone", "branches alone"},
    {"test", "test"},
    {0},
};

static const struct column ADDED_COLUMNS[] = {
    {"lines", "lines"},
    {"functions", "functions"},
    {"branches", "branches"},
    {"lines_added", "lines added"},
    {"functions_added", "functions added"},
    {"branches_added", "branches added"},
    {"test", "test"},
    {0},
};

static void fill_test(void *context, size_t row, struct cell *cells)
{
    const struct test_row *test = (const struct test_row *)context + row;
    for (size_t i = 0; i < SHOWN; i++) {
        cells[i] = cell_size(test->covers[i]);
        cells[SHOWN + i] = cell_size(test->own[i]);
    }
    cells[SHOWN + SHOWN] = cell_text(test->name);
}

/* It stops at 2, which stands for several. */
static void count_takers(uint8_t *takers, struct numbers items)
{
    for (size_t i = 0; i < items.count; i++)
        takers[items.items[i]] = takers[items.items[i]] ? 2 : 1;
}

void sheet_add_tests(struct sheet *sheet, struct reach *reach, struct numbers labels,
                     bool is_sequence)
{
    uint8_t *takers = xcalloc(reach->item_count, 2), *measures = takers + reach->item_count;
    for (size_t i = 0; i < reach->item_count; i++)
        measures[i] = (uint8_t)reach->items[i].measure;
    struct numbers items = {xcalloc(reach->item_count, sizeof(uint32_t)), 0};
    for (size_t label = 0; !is_sequence && label < reach->map->label_count; label++) {
        reach_items_of(reach, label, &items);
        if (reach_is_test(reach, label))
            count_takers(takers, items);
    }
    struct test_row *rows = SCRATCH_ARRAY(&sheet->memory, struct test_row, labels.count);
    for (size_t i = 0; i < labels.count; i++) {
        rows[i].name = reach->map->labels[labels.items[i]].name;
        reach_items_of(reach, labels.items[i], &items);
        if (is_sequence)
            count_takers(takers, items);
        for (const uint32_t *item = items.items; item < items.items + items.count; item++) {
            rows[i].covers[measures[*item]]++;
            rows[i].own[measures[*item]] += takers[*item] == 1;
        }
    }
    free(items.items);
    free(takers);
    sheet_add_table(sheet, (struct sheet_table){
                               .key = "tests",
                               .title = is_sequence ? "Tests, the most useful first" : "Tests",
                               .columns = is_sequence ? ADDED_COLUMNS : ALONE_COLUMNS,
                               .row_count = labels.count,
                               .notable_count = labels.count,
                               .fill = fill_test,
                               .context = rows,
                           });
}

static void fill_reason(void *context, size_t row, struct cell *cells)
{
    const struct reason *reason = &((const struct choice *)context)->reasons[row];
    cells[0] = cell_size(reason->tests);
    cells[1] = cell_text(reason->file);
    cells[2] = cell_if(reason->line, cell_number(reason->line));
    cells[3] = cell_flag(reason->is_pinned);
    cells[4] = cell_text(reason->why);
}

void sheet_add_reasons(struct sheet *sheet, struct choice *choice)
{
    static const struct column columns[] = {{"tests", "tests"}, {"file", "file"}, {"line", "line"},
                                            {"pinned", NULL},   {"why", "why"},   {0}};
    sheet_add_table(sheet, (struct sheet_table){
                               .key = "reasons",
                               .title = "Reasons",
                               .columns = columns,
                               .row_count = choice->reason_count,
                               .notable_count = choice->reason_count,
                               .fill = fill_reason,
                               .context = choice,
                           });
}
