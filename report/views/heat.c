/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/views/heat.h"

#include <stdlib.h>

struct heat_list heat_start(size_t count, struct scratch *scratch)
{
    struct heat_list list = {SCRATCH_ARRAY(scratch, struct hot, count), .count = count};
    for (size_t i = 0; i < count; i++)
        list.items[i].item = i;
    return list;
}

static int heat_order(const void *first, const void *second)
{
    const struct hot *a = first, *b = second;
    return a->heat != b->heat ? ORDER(b->heat, a->heat) : ORDER(a->item, b->item);
}

void heat_sort(struct heat_list *list)
{
    qsort(list->items, list->count, sizeof *list->items, heat_order);
    while (list->warm < list->count && list->items[list->warm].heat > 0)
        list->warm++;
}

struct heat_list heat_of_functions(const struct model *model, struct scratch *scratch)
{
    struct heat_list list = heat_start(model->function_count, scratch);
    for (size_t i = 0; i < list.count; i++)
        list.items[i].heat = model->functions[i].heat;
    heat_sort(&list);
    return list;
}

struct heat_list heat_of_blocks(const struct model *model, struct found_block **blocks,
                                struct scratch *scratch)
{
    size_t count = 0;
    for (size_t i = 0; i < model->function_count; i++)
        count += model->functions[i].block_count;
    struct heat_list list = heat_start(count, scratch);
    struct found_block *next = *blocks = SCRATCH_ARRAY(scratch, struct found_block, count);

    for (uint32_t function = 0; function < model->function_count; function++) {
        uint32_t variant = 0;
        for (const struct body *body = model->functions[function].bodies; body;
             body = body->next, variant++) {
            for (uint32_t number = FIRST_BLOCK; number < body->block_count; number++) {
                list.items[next - *blocks].heat = body->blocks[number].count;
                *next++ = (struct found_block){body->blocks, function, variant, number};
            }
        }
    }
    heat_sort(&list);
    return list;
}

struct cell *fill_place(struct cell *cells, const struct model *model, struct place place)
{
    *cells++ = cell_place(model_path(model, place.source), place.line);
    *cells++ = cell_if(place.line, cell_number(place.line));
    return cells;
}
