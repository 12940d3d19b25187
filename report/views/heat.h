/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Orders things by heat: the hottest first, and equals in the order of their numbers. */
#ifndef ARCTALLY_REPORT_HEAT_H
#define ARCTALLY_REPORT_HEAT_H

#include "report/model/model.h"
#include "report/sheet/sheet.h"

struct hot {
    int64_t heat;
    size_t item;
};

struct heat_list {
    struct hot *items;
    size_t count;
    size_t warm; /* How many have a heat above 0. */
};

/* Each item has its own position for a number. Set their heat, and then sort. */
struct heat_list heat_start(size_t count, struct scratch *scratch);
void heat_sort(struct heat_list *list);

struct heat_list heat_of_functions(const struct model *model, struct scratch *scratch);

struct found_block {
    const struct block *blocks; /* Of its body. */
    uint32_t function, variant, number;
};

/* The list's items are positions in `blocks`. */
struct heat_list heat_of_blocks(const struct model *model, struct found_block **blocks,
                                struct scratch *scratch);

/* The function's name. Empty for NONE. */
struct cell cell_function(struct model *model, uint32_t number);

/* Sets the cells of PLACE_COLUMNS, and returns the next. */
struct cell *fill_place(struct cell *cells, const struct model *model, struct place place);

/* clang-format off */
#define PLACE_COLUMNS {"file", "place"}, {"line", NULL}
/* clang-format on */

#endif
