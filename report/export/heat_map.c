/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/export/heat_map.h"

#include "cli/memory.h"
#include "report/views/heat.h"

enum { MOST_FUNCTIONS = 30, MOST_RANK_COLUMNS = 128 };

/* By their most on any one rank, so that a function which burdens a single rank is among them. */
static struct heat_list order_functions(const struct subject *subject, struct scratch *scratch)
{
    struct heat_list order = heat_start(subject->model.function_count, scratch);
    for (size_t r = 0; r < subject->ranks.numbered; r++) {
        const struct rank *rank = &subject->ranks.items[r];
        for (size_t i = 0; i < rank->portion_count; i++) {
            struct hot *hot = &order.items[rank->portions[i].function];
            hot->heat = rank->portions[i].work > hot->heat ? rank->portions[i].work : hot->heat;
        }
    }
    heat_sort(&order);
    return order;
}

static json_t *row_of(struct subject *subject, uint32_t function, size_t per_column)
{
    const struct ranks *ranks = &subject->ranks;
    json_t *work = json_array();
    for (size_t first = 0; first < ranks->numbered; first += per_column) {
        int64_t most = 0;
        for (size_t r = first; r < first + per_column && r < ranks->numbered; r++) {
            int64_t own = rank_work_in(&ranks->items[r], function);
            most = own > most ? own : most;
        }
        json_array_append_new(work, json_integer(most));
    }
    return json_pack("{s:I,s:o}", "function", (json_int_t)function, "work", work);
}

json_t *heat_map_of(struct subject *subject)
{
    const struct ranks *ranks = &subject->ranks;
    if (!ranks->numbered || !ranks->has_portions)
        return json_null();
    size_t per_column = (ranks->numbered + MOST_RANK_COLUMNS - 1) / MOST_RANK_COLUMNS;
    json_t *columns = json_array(), *rows = json_array();
    for (size_t first = 0; first < ranks->numbered; first += per_column) {
        size_t end = first + per_column < ranks->numbered ? first + per_column : ranks->numbered;
        json_array_append_new(columns, json_pack("[I,I]", (json_int_t)ranks->items[first].number,
                                                 (json_int_t)ranks->items[end - 1].number));
    }

    struct scratch scratch = heap_scratch();
    struct heat_list order = order_functions(subject, &scratch);
    for (size_t i = 0; i < order.warm && i < MOST_FUNCTIONS; i++)
        json_array_append_new(rows, row_of(subject, (uint32_t)order.items[i].item, per_column));
    scratch_release(&scratch);
    return json_pack("{s:o,s:o}", "columns", columns, "rows", rows);
}
