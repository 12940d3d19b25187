/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A sheet as one JSON object. Only one row at a time is in memory, and each has a line. */
#include "report/sheet/values.h"

enum { SCHEMA_VERSION = 1 };

static void print_table(FILE *out, const struct sheet_table *table, const struct style *style)
{
    const char *gap = style->is_one_line ? "" : "\n";
    size_t count = sheet_column_count(table);
    json_t *object = json_object();
    fprintf(out, ",%s\"%s\":[", gap, table->key);
    for (size_t row = 0; row < style_limit(style, table->row_count) && !ferror(out); row++) {
        struct cell cells[MOST_COLUMNS] = {0};
        table->fill(table->context, row, cells);
        for (size_t i = 0; i < count; i++)
            json_object_set_new_nocheck(object, table->columns[i].key, value_of_cell(cells[i]));
        if (row)
            fputc(',', out);
        fputs(gap, out);
        value_print(out, json_incref(object));
    }
    fputc(']', out);
    json_decref(object);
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
