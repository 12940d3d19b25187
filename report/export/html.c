/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Nothing from a profile is ever written as markup. It goes into elements of JSON, which the
 * script parses when it first needs them and shows as text nodes. */
#include "report/export/html.h"

#include "cli/memory.h"
#include "report/export/assets.h"
#include "report/export/heat_map.h"
#include "report/model/listing.h"
#include "report/views/heat.h"
#include "report/views/views.h"

#include <stdlib.h>

/* For all source text together. The hottest files get it first. */
enum { SOURCE_BUDGET = 32 << 20 };

struct page {
    FILE *out;
    struct subject *subject;
    const struct html_options *options;
    struct words notes;
};

static void open_data(const struct page *page, const char *id)
{
    fprintf(page->out, "<script type=\"application/json\" id=\"data-%s\">", id);
}

static void close_data(const struct page *page)
{
    fputs("</script>\n", page->out);
}

static void put_data(const struct page *page, const char *id, json_t *value)
{
    open_data(page, id);
    value_print_in_page(page->out, value);
    close_data(page);
}

static const char *kind_name(enum cell_kind kind)
{
    static const char *const names[] = {
        [CELL_TEXT] = "text",     [CELL_PLACE] = "place", [CELL_COUNT] = "count",
        [CELL_NUMBER] = "number", [CELL_SHARE] = "share", [CELL_RATIO] = "ratio",
        [CELL_FLAG] = "flag",
    };
    return names[kind];
}

static json_t *value_for_page(const struct page *page, struct cell cell)
{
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
    enum cell_kind kinds[MOST_COLUMNS] = {0};
    size_t count = sheet_column_count(table);
    fprintf(page->out, "\"%s\":{\"total\":%zu,\"rows\":[", table->key, table->row_count);
    for (size_t row = 0; row < rows && !ferror(page->out); row++) {
        struct cell cells[MOST_COLUMNS] = {0};
        table->fill(table->context, row, cells);
        json_t *values = json_array();
        for (size_t i = 0; i < count; i++) {
            kinds[i] = cells[i].kind ? cells[i].kind : kinds[i];
            if (table->columns[i].heading)
                json_array_append_new(values, value_for_page(page, cells[i]));
        }
        fputs(row ? ",\n" : "\n", page->out);
        value_print_in_page(page->out, values);
    }

    json_t *columns = json_array();
    for (size_t i = 0; i < count; i++)
        if (table->columns[i].heading)
            json_array_append_new(columns, json_pack("{s:s,s:s,s:s?}", "key", table->columns[i].key,
                                                     "heading", table->columns[i].heading, "kind",
                                                     kind_name(kinds[i])));
    fputs("],\"columns\":", page->out);
    value_print_in_page(page->out, columns);
    fputs(",\"title\":", page->out);
    value_print_in_page(page->out, value_of_text(table->title));
    fputc('}', page->out);
}

static json_t *facts_for_page(const struct sheet *sheet)
{
    json_t *facts = json_array();
    for (const struct fact *fact = sheet->facts; fact < sheet->facts + sheet->fact_count; fact++)
        if (fact->name.heading && fact->value.kind)
            json_array_append_new(facts, json_pack("{s:s,s:s,s:o}", "heading", fact->name.heading,
                                                   "kind", kind_name(fact->value.kind), "value",
                                                   value_of_cell(fact->value)));
    return facts;
}

/* A view that `is_long` gives only its hottest rows. */
static void put_view(const struct page *page, const char *name,
                     void (*view)(struct sheet *, struct subject *), bool is_long)
{
    struct sheet sheet = sheet_start(name);
    view(&sheet, page->subject);
    open_data(page, name);
    fputs("{\"facts\":", page->out);
    value_print_in_page(page->out, facts_for_page(&sheet));
    fputs(",\"notes\":", page->out);
    value_print_in_page(page->out, value_of_words(&sheet.notes));
    fputs(",\"tables\":{", page->out);
    for (size_t i = 0; i < sheet.table_count; i++) {
        const struct sheet_table *table = &sheet.tables[i];
        const struct style style = {.top = page->options->top};
        fputs(i ? "," : "", page->out);
        put_table(page, table,
                  is_long ? style_limit(&style, table->notable_count) : table->row_count);
    }
    fputs("}}", page->out);
    close_data(page);
    sheet_free(&sheet);
}

/* The lines with code of one source. */
struct lines {
    const struct line_count *first;
    size_t count;
};

static json_t *value_of_listing(const struct listing *listing, struct lines lines)
{
    if (listing->note)
        return json_pack("{s:o}", "note", value_of_text(listing->note));
    json_t *text = json_array(), *counts = json_array();
    for (size_t i = 0; i < listing->line_count; i++)
        json_array_append_new(text, value_of_text(listing->lines[i]));
    for (const struct line_count *line = lines.first; line < lines.first + lines.count; line++) {
        json_array_append_new(counts, json_integer(line->place.line));
        json_array_append_new(counts, json_integer(line->count));
        json_array_append_new(
            counts, line->branch_count > 0
                        ? json_real((double)line->likeliest_count / (double)line->branch_count)
                        : json_null());
    }
    return json_pack("{s:o,s:o}", "lines", text, "counts", counts);
}

static enum listing_state put_listing(const struct page *page, uint32_t source, struct lines lines,
                                      size_t *budget, struct scratch *scratch)
{
    const struct listing_request request = {
        .source = &page->subject->model.sources[source],
        .last_line = lines.count ? lines.first[lines.count - 1].place.line : 0,
        .most_bytes = *budget,
        .is_trusted = page->options->sources == SOURCES_ALL,
    };
    struct listing listing = listing_read(&request, scratch);
    char *id = xasprintf("source-%u", source);
    put_data(page, id, value_of_listing(&listing, lines));
    *budget -= listing.size < *budget ? listing.size : *budget;
    free(id);
    free(listing.note);
    return listing.state;
}

static void note_listings(struct page *page, const size_t *counts)
{
    static const char *const causes[] = {
        [LISTING_MISSING] = "cannot be read; if the sources have moved, give --remap=OLD=NEW",
        [LISTING_CHANGED] = "changed after compilation; --sources=all shows such files",
        [LISTING_TOO_LARGE] = "did not fit in the page's 32 MiB of source text",
    };
    for (enum listing_state state = LISTING_MISSING; state <= LISTING_TOO_LARGE; state++) {
        if (!counts[state])
            continue;
        char *note =
            xasprintf("%zu source file%s %s", counts[state], plural(counts[state]), causes[state]);
        words_add(&page->notes, note);
        free(note);
    }
}

/* Returns [path, heat] for each source. */
static json_t *put_listings(struct page *page)
{
    const struct model *model = &page->subject->model;
    struct scratch scratch = heap_scratch();
    size_t count, budget = SOURCE_BUDGET, states[LISTING_TOO_LARGE + 1] = {0};
    struct line_count *all = listing_counts(model, &count);
    struct lines *lines = SCRATCH_ARRAY(&scratch, struct lines, model->source_count);
    struct heat_list order = heat_start(model->source_count, &scratch);
    for (const struct line_count *line = all; line < all + count; line++) {
        struct hot *hot = &order.items[line->place.source];
        hot->heat = line->count > hot->heat ? line->count : hot->heat;
        if (!lines[hot->item].count++)
            lines[hot->item].first = line;
    }
    json_t *sources = json_array();
    for (uint32_t i = 0; i < model->source_count; i++)
        json_array_append_new(sources, json_pack("[o,I]", value_of_text(model_path(model, i)),
                                                 (json_int_t)order.items[i].heat));

    heat_sort(&order);
    struct scratch_mark mark = scratch_mark(&scratch);
    for (size_t i = 0; i < order.count && page->options->sources != SOURCES_NONE; i++) {
        uint32_t source = (uint32_t)order.items[i].item;
        states[put_listing(page, source, lines[source], &budget, &scratch)]++;
        scratch_rewind(&scratch, mark);
    }
    note_listings(page, states);
    scratch_release(&scratch);
    free(all);
    return sources;
}

static json_t *names_of_inputs(const struct operands *operands)
{
    json_t *names = json_array();
    for (size_t i = 0; i < operands->count; i++)
        json_array_append_new(names, value_of_text(operands->items[i].path));
    return names;
}

void html_write(FILE *out, struct subject *subject, const struct html_options *options)
{
    struct page page = {out, subject, .options = options};
    fprintf(out,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
            "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
            "img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
            "<link rel=\"icon\" href=\"data:,\">\n<title>arctally report</title>\n"
            "<style>\n%s</style>\n%s",
            asset_style, asset_body);
    put_view(&page, "summary", view_summary, false);
    put_view(&page, "functions", view_functions, false);
    put_view(&page, "blocks", view_blocks, true);
    put_view(&page, "calls", view_calls, true);
    put_view(&page, "ranks", view_ranks, true);
    put_data(&page, "heat-map", heat_map_of(subject));
    put_data(&page, "sources", put_listings(&page));

    if (!*asset_d3)
        words_add(&page.notes, "the page has no charts, since this command was built without D3; "
                               "install node-d3 and build it again");
    for (size_t i = 0; i < subject->notes.count; i++)
        words_add(&page.notes, subject->notes.items[i]);
    for (size_t i = 0; i < page.notes.count; i++)
        diag_note("%s", page.notes.items[i]);
    put_data(&page, "page",
             json_pack("{s:o,s:o}", "inputs", names_of_inputs(subject->load.operands), "notes",
                       value_of_words(&page.notes)));
    fprintf(out, "<script>\n%s\n</script>\n<script>\n%s</script>\n</html>\n", asset_d3,
            asset_script);
    words_free(&page.notes);
}
