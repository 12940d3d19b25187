/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/sheet/sheet.h"

#include "cli/memory.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

struct sheet sheet_start(const char *view)
{
    return (struct sheet){view, .memory = heap_scratch()};
}

void sheet_add_fact(struct sheet *sheet, const char *key, const char *heading, struct cell value)
{
    *APPEND(sheet->facts, sheet->fact_count) = (struct fact){{key, heading}, value};
}

void sheet_add_table(struct sheet *sheet, struct sheet_table table)
{
    *APPEND(sheet->tables, sheet->table_count) = table;
}

void *sheet_keep(struct sheet *sheet, const void *item, size_t size)
{
    return memcpy(scratch_take(&sheet->memory, 1, size), item, size);
}

const char *sheet_format(struct sheet *sheet, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = xvasprintf(format, arguments);
    va_end(arguments);
    const char *kept = scratch_text(&sheet->memory, text);
    free(text);
    return kept;
}

void sheet_free(struct sheet *sheet)
{
    free(sheet->facts);
    free(sheet->tables);
    words_free(&sheet->notes);
    scratch_release(&sheet->memory);
    *sheet = (struct sheet){0};
}

size_t sheet_column_count(const struct sheet_table *table)
{
    size_t count = 0;
    while (table->columns[count].key)
        count++;
    return count;
}

bool style_wants(const struct style *style, const char *key)
{
    return !style->table || strcmp(style->table, key) == 0;
}

size_t style_limit(const struct style *style, size_t rows)
{
    return style->top && style->top < rows ? style->top : rows;
}

bool sheet_has_table(const struct sheet *sheet, const struct style *style)
{
    bool found = style_wants(style, FACTS_KEY);
    char *keys = xstrdup(FACTS_KEY);
    for (size_t i = 0; i < sheet->table_count; i++) {
        found |= style_wants(style, sheet->tables[i].key);
        char *longer = xasprintf("%s, %s", keys, sheet->tables[i].key);
        free(keys);
        keys = longer;
    }
    if (!found)
        diag_usage("%s has no table '%s', only: %s", sheet->view, style->table, keys);
    free(keys);
    return found;
}

void sheet_print(FILE *out, const struct sheet *sheet, const struct style *style)
{
    if (style->format == FORMAT_TEXT)
        sheet_print_text(out, sheet, style);
    else if (style->format == FORMAT_CSV)
        sheet_print_csv(out, sheet, style);
    else
        sheet_print_json(out, sheet, style);
}
