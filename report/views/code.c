/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The views `functions`, `blocks` and `calls`. */
#include "cli/memory.h"
#include "report/views/heat.h"
#include "report/views/views.h"

struct listing {
    struct model *model;
    struct heat_list order;
    struct found_block *blocks;
    int64_t *way_counts; /* Room for those of any block. */
    int64_t total;
};

static void add_table(struct sheet *sheet, struct listing listing, struct sheet_table table)
{
    table.row_count = listing.order.count;
    table.notable_count = listing.order.warm;
    table.context = SHEET_KEEP(sheet, listing);
    sheet_add_table(sheet, table);
}

static void fill_function(void *context, size_t row, struct cell *cells)
{
    const struct listing *listing = context;
    struct model *model = listing->model;
    uint32_t number = (uint32_t)listing->order.items[row].item;
    const struct function *function = &model->functions[number];
    bool is_named = function->is_named;

    *cells++ = cell_share((double)function->heat, (double)model->heat);
    *cells++ = cell_if(is_named, cell_count(function->heat));
    *cells++ = cell_count(function->work);
    *cells++ = cell_if(is_named, cell_count(function->calls));
    *cells++ = cell_if(is_named, cell_count(function->block_count));
    *cells++ = cell_if(is_named, cell_count(function->blocks_reached));
    cells = fill_place(cells, model, function->place);
    *cells++ = cell_function(model, number);
    *cells++ = cell_if(is_named, cell_text(function->symbol));
    *cells++ = cell_if(is_named, cell_flag(function->is_artificial));
    *cells = cell_text(function->object);
}

void view_functions(struct sheet *sheet, struct subject *subject)
{
    struct model *model = &subject->model;
    const struct column columns[] = {
        {"share", "share"},
        {"executions", "block executions"},
        {"work", model->unnamed ? "counter sum" : NULL},
        {"calls", "calls"},
        {"blocks", NULL},
        {"blocks_reached", NULL},
        PLACE_COLUMNS,
        {"function", "function"},
        {"symbol", NULL},
        {"artificial", NULL},
        {"object", NULL},
        {0},
    };
    struct listing listing = {model, .order = heat_of_functions(model, &sheet->memory)};
    add_table(sheet, listing,
              (struct sheet_table){
                  .key = "functions",
                  .title = "Functions, by block executions",
                  .columns = SHEET_KEEP(sheet, columns),
                  .fill = fill_function,
              });
}

static struct cell *fill_branch(const struct listing *listing, const struct found_block *found,
                                struct cell *cells)
{
    const struct block *block = &found->blocks[found->number];
    const struct way *likeliest = block->ways;
    double total = 0;
    for (uint32_t i = 0; i < block->way_count; i++) {
        listing->way_counts[i] = block->ways[i].count;
        total += (double)block->ways[i].count;
        if (block->ways[i].count > likeliest->count)
            likeliest = &block->ways[i];
    }
    bool is_branch = block->way_count > 1;
    if (is_branch && total > 0) {
        uint32_t line = found->blocks[likeliest->to].place.line;
        cells[0] = cell_share((double)likeliest->count, total);
        cells[1] = cell_if(likeliest->to != GRAPH_EXIT && line, cell_number(line));
    }
    if (is_branch)
        cells[2] = (struct cell){CELL_COUNTS, block->way_count, .counts = listing->way_counts};
    return cells + 3;
}

/* In the order of heat, rows lie all over memory. Each step fetches what the next will follow.
 * GCC drops a call of a function that only prefetches, so this must be inlined. */
static inline __attribute__((always_inline)) void fetch_ahead(const struct listing *listing,
                                                              size_t row)
{
    enum { STEP = 2 };
    if (row + 3 * STEP >= listing->order.count)
        return;
    const struct hot *ahead = &listing->order.items[row];
    __builtin_prefetch(&listing->blocks[ahead[3 * STEP].item]);
    const struct found_block *found = &listing->blocks[ahead[2 * STEP].item];
    __builtin_prefetch(&found->blocks[found->number]);
    __builtin_prefetch(&listing->model->functions[found->function]);
    found = &listing->blocks[ahead[STEP].item];
    __builtin_prefetch(found->blocks[found->number].ways);
}

static void fill_block(void *context, size_t row, struct cell *cells)
{
    const struct listing *listing = context;
    struct model *model = listing->model;
    const struct found_block *found = &listing->blocks[listing->order.items[row].item];
    const struct block *block = &found->blocks[found->number];
    fetch_ahead(listing, row);

    *cells++ = cell_share((double)block->count, (double)model->heat);
    *cells++ = cell_count(block->count);
    cells = fill_branch(listing, found, cells);
    /* As in gcov, a block belongs to its last line, where its branch is. */
    cells = fill_place(cells, model, (struct place){block->place.source, block->last_line});
    *cells++ = cell_if(block->place.line, cell_number(block->place.line));
    *cells++ = cell_number(found->number);
    *cells++ = cell_number(found->variant);
    *cells++ = cell_function(model, found->function);
    *cells = cell_text(model->functions[found->function].symbol);
}

void view_blocks(struct sheet *sheet, struct subject *subject)
{
    static const struct column columns[] = {
        {"share", "share"},       {"count", "count"}, {"bias", "bias"},
        {"to_line", "to line"},   {"branches", NULL}, PLACE_COLUMNS,
        {"first_line", NULL},     {"block", "block"}, {"variant", NULL},
        {"function", "function"}, {"symbol", NULL},   {0},
    };
    struct listing listing = {.model = &subject->model};
    listing.order = heat_of_blocks(listing.model, &listing.blocks, &sheet->memory);
    uint32_t most_ways = 0;
    for (size_t i = 0; i < listing.order.count; i++) {
        uint32_t ways = listing.blocks[i].blocks[listing.blocks[i].number].way_count;
        most_ways = ways > most_ways ? ways : most_ways;
    }
    listing.way_counts = SCRATCH_ARRAY(&sheet->memory, int64_t, most_ways);
    add_table(sheet, listing,
              (struct sheet_table){
                  .key = "blocks",
                  .title = "Blocks, by count",
                  .columns = columns,
                  .fill = fill_block,
              });
}

static void fill_call(void *context, size_t row, struct cell *cells)
{
    const struct listing *listing = context;
    struct model *model = listing->model;
    const struct call *call = &model->calls[listing->order.items[row].item];

    *cells++ = cell_share((double)call->count, (double)listing->total);
    *cells++ = cell_count(call->count);
    *cells++ = cell_text(call->is_indirect ? "indirect" : "direct");
    cells = fill_place(cells, model, call->place);
    *cells++ = cell_function(model, call->caller);
    *cells++ = call->callee == NONE ? cell_text(model_callee_name(model, call))
                                    : cell_function(model, call->callee);
    if (call->callee != NONE)
        fill_place(cells, model, model->functions[call->callee].place);
}

void view_calls(struct sheet *sheet, struct subject *subject)
{
    static const struct column columns[] = {
        {"share", "share"},    {"count", "count"},    {"kind", "kind"},
        PLACE_COLUMNS,         {"caller", "caller"},  {"callee", "callee"},
        {"callee_file", NULL}, {"callee_line", NULL}, {0},
    };
    struct model *model = &subject->model;
    struct listing listing = {model, .order = heat_start(model->call_count, &sheet->memory)};
    for (size_t i = 0; i < model->call_count; i++) {
        listing.order.items[i].heat = model->calls[i].count;
        listing.total = count_add(listing.total, model->calls[i].count);
    }
    heat_sort(&listing.order);
    add_table(sheet, listing,
              (struct sheet_table){
                  .key = "calls",
                  .title = "Call sites, by count",
                  .columns = columns,
                  .fill = fill_call,
              });
}
