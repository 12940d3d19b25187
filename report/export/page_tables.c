/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/export/page_tables.h"

#include "report/views/views.h"

#include <inttypes.h>

struct page {
    struct page_data *data;
    struct subject *subject;
    size_t top;
};

static const char *kind_name(struct cell cell)
{
    static const char *const names[] = {
        [CELL_TEXT] = "text",     [CELL_PLACE] = "place", [CELL_COUNT] = "count",
        [CELL_NUMBER] = "number", [CELL_SHARE] = "share", [CELL_RATIO] = "ratio",
        [CELL_FLAG] = "flag",
    };
    return cell.function ? "function" : names[cell.kind];
}

static json_t *value_for_page(const struct page *page, struct cell cell)
{
    if (cell.function)
        return json_integer(cell.function - 1);
    if (cell.kind != CELL_PLACE)
        return value_of_cell(cell);
    json_t *place = json_array();
    json_array_append_new(place, json_integer(model_find_source(&page->subject->model, cell.text)));
    json_array_append_new(place, json_integer(cell.number));
    return place;
}

/* Rows are arrays, with the columns that people see. A column's kind is null if it is empty. */
static void put_table(const struct page *page, const struct sheet_table *table, size_t rows)
{
    struct cell samples[MOST_COLUMNS] = {0};
    size_t count = sheet_column_count(table);
    fprintf(page->data->json, "\"%s\":{\"total\":%zu,\"rows\":[", table->key, table->row_count);
    for (size_t row = 0; row < rows; row++) {
        struct cell cells[MOST_COLUMNS] = {0};
        table->fill(table->context, row, cells);
        json_t *values = json_array();
        for (size_t i = 0; i < count; i++) {
            if (cells[i].kind && !samples[i].function)
                samples[i] = cells[i];
            if (table->columns[i].heading)
                json_array_append_new(values, value_for_page(page, cells[i]));
        }
        fputs(row ? ",\n" : "\n", page->data->json);
        value_print_in_page(page->data->json, values);
    }

    json_t *columns = json_array();
    for (size_t i = 0; i < count; i++)
        if (table->columns[i].heading)
            json_array_append_new(columns, json_pack("{s:s,s:s,s:s?}", "key", table->columns[i].key,
                                                     "heading", table->columns[i].heading, "kind",
                                                     kind_name(samples[i])));
    fputs("],\"columns\":", page->data->json);
    value_print_in_page(page->data->json, columns);
    fputs(",\"title\":", page->data->json);
    value_print_in_page(page->data->json, value_of_text(table->title));
    fputc('}', page->data->json);
}

static json_t *facts_for_page(const struct page *page, const struct sheet *sheet)
{
    json_t *facts = json_array();
    for (const struct fact *fact = sheet->facts; fact < sheet->facts + sheet->fact_count; fact++)
        if (fact->name.heading && fact->value.kind)
            json_array_append_new(facts, json_pack("{s:s,s:s,s:o}", "heading", fact->name.heading,
                                                   "kind", kind_name(fact->value), "value",
                                                   value_for_page(page, fact->value)));
    return facts;
}

/* A view that `is_long` gives only its hottest rows. */
static void put_view(const struct page *page, const char *name,
                     void (*view)(struct sheet *, struct subject *), bool is_long)
{
    struct sheet sheet = sheet_start(name);
    view(&sheet, page->subject);
    page_data_open(page->data);
    fputs("{\"facts\":", page->data->json);
    value_print_in_page(page->data->json, facts_for_page(page, &sheet));
    fputs(",\"notes\":", page->data->json);
    value_print_in_page(page->data->json, value_of_words(&sheet.notes));
    fputs(",\"tables\":{", page->data->json);
    for (size_t i = 0; i < sheet.table_count; i++) {
        const struct sheet_table *table = &sheet.tables[i];
        const struct style style = {.top = page->top};
        fputs(i ? "," : "", page->data->json);
        put_table(page, table,
                  is_long ? style_limit(&style, table->notable_count) : table->row_count);
    }
    fputs("}}", page->data->json);
    page_data_close(page->data, name, SIZE_MAX);
    sheet_free(&sheet);
}

static void put_names(struct page_data *data, struct model *model)
{
    FILE *out = page_data_open(data);
    fputc('[', out);
    for (uint32_t i = 0; i < model->function_count; i++) {
        const struct function *function = &model->functions[i];
        fputs(i ? ",[" : "[", out);
        value_print_in_page(out, value_of_text(model_name(model, i)));
        if (function->place.source != NONE)
            fprintf(out, ",%u,%u,%u", function->place.source, function->place.line,
                    function->end_line);
        fputc(']', out);
    }
    fputc(']', out);
    page_data_close(data, "names", SIZE_MAX);
}

static void put_call_graph(struct page_data *data, struct model *model)
{
    FILE *out = page_data_open(data);
    const char *gap = "";
    fputc('[', out);
    for (const struct call *call = model->calls; call < model->calls + model->call_count; call++) {
        if (call->count <= 0)
            continue;
        fprintf(out, "%s[%u,", gap, call->caller);
        if (call->callee == NONE)
            value_print_in_page(out, value_of_text(model_callee_name(model, call)));
        else
            fprintf(out, "%u", call->callee);
        fprintf(out, ",%" PRId64 "]", call->count);
        gap = ",";
    }
    fputc(']', out);
    page_data_close(data, "call-graph", SIZE_MAX);
}

void page_put_tables(struct page_data *data, struct subject *subject, size_t top)
{
    const struct page page = {data, subject, top};
    put_view(&page, "summary", view_summary, false);
    put_view(&page, "functions", view_functions, false);
    put_view(&page, "blocks", view_blocks, true);
    put_view(&page, "calls", view_calls, true);
    put_view(&page, "ranks", view_ranks, true);
    put_names(data, &subject->model);
    put_call_graph(data, &subject->model);
}
