/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/views/heat.h"

#include "cli/memory.h"

#include <stdlib.h>
#include <string.h>

struct heat_list heat_start(size_t count, struct scratch *scratch)
{
    struct heat_list list = {SCRATCH_ARRAY(scratch, struct hot, count), .count = count};
    for (size_t i = 0; i < count; i++)
        list.items[i].item = i;
    return list;
}

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS, KEY_BITS = 64 };

/* It falls as the heat rises. */
static uint64_t key_of(struct hot hot)
{
    return (uint64_t)hot.heat ^ INT64_MAX;
}

static void sort_by_digit(struct hot *to, const struct hot *from, size_t count, unsigned shift)
{
    size_t starts[DIGITS + 1] = {0};
    for (size_t i = 0; i < count; i++)
        starts[(key_of(from[i]) >> shift) % DIGITS + 1]++;
    for (size_t digit = 1; digit < DIGITS; digit++)
        starts[digit] += starts[digit - 1];
    for (size_t i = 0; i < count; i++)
        to[starts[(key_of(from[i]) >> shift) % DIGITS]++] = from[i];
}

/* A radix sort, which keeps the order of equals, and passes over the digits that all share. */
void heat_sort(struct heat_list *list)
{
    uint64_t varying = 0;
    for (size_t i = 0; i < list->count; i++)
        varying |= key_of(list->items[i]) ^ key_of(list->items[0]);
    struct hot *spare = xcalloc(list->count, sizeof *spare);
    for (unsigned shift = 0; shift < KEY_BITS; shift += DIGIT_BITS) {
        if ((varying >> shift) % DIGITS == 0)
            continue;
        sort_by_digit(spare, list->items, list->count, shift);
        memcpy(list->items, spare, list->count * sizeof *spare);
    }
    free(spare);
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

struct cell cell_function(struct model *model, uint32_t number)
{
    if (number == NONE)
        return (struct cell){0};
    return (struct cell){CELL_TEXT, .text = model_name(model, number), .function = number + 1};
}

struct cell *fill_place(struct cell *cells, const struct model *model, struct place place)
{
    *cells++ = cell_place(model_path(model, place.source), place.line);
    *cells++ = cell_if(place.line, cell_number(place.line));
    return cells;
}
