/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A sheet as one JSON object, with a line for each row.
 *
 * Jansson encodes the facts and every text. The rows around those texts are streamed, since making
 * and dumping an object for each takes several times as long. */
#include "cli/memory.h"
#include "report/sheet/fields.h"
#include "report/sheet/values.h"

#include <stdlib.h>

enum { SCHEMA_VERSION = 1 };

static void print_text(FILE *out, const char *text)
{
    value_print(out, value_of_text(text));
}

static void print_table(FILE *out, const struct sheet_table *table, const struct style *style)
{
    struct spelling spelling = {print_text, "null", {"false", "true"}, "[",
                                ",",        "]",    .row_end = "}",    .row_gap = ","};
    const char *gap = style->is_one_line ? "" : "\n";
    size_t count = sheet_column_count(table);
    char *leads[MOST_COLUMNS];
    for (size_t i = 0; i < count; i++)
        spelling.leads[i] = leads[i] =
            xasprintf("%s%s\"%s\":", i ? "" : gap, i ? "," : "{", table->columns[i].key);

    fprintf(out, ",%s\"%s\":[", gap, table->key);
    fields_print(out, table, style_limit(style, table->row_count), &spelling);
    fputc(']', out);
    for (size_t i = 0; i < count; i++)
        free(leads[i]);
}

void sheet_print_json(FILE *out, const struct sheet *sheet, const struct style *style)
{
    fprintf(out, "{\"schema\":%d,\"view\":\"%s\",\"notes\":", SCHEMA_VERSION, sheet->view);
    value_print(out, value_of_words(&sheet->notes));
    if (style_wants(style, FACTS_KEY)) {
        fputs(",\"" FACTS_KEY "\":", out);
        value_print(out, value_of_facts(sheet));
    }
    for (size_t i = 0; i < sheet->table_count; i++)
        if (style_wants(style, sheet->tables[i].key))
            print_table(out, &sheet->tables[i], style);
    fputs("}\n", out);
}
