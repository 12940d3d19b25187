/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One table of a sheet as CSV, with a header, and one line for each row. */
#include "cli/escape.h"
#include "report/sheet/fields.h"

#include <stdlib.h>
#include <string.h>

/* A spreadsheet runs a cell that starts so, unless an apostrophe comes first. */
static bool looks_like_formula(const char *text)
{
    text += strspn(text, " ");
    return *text && strchr("=+-@", *text);
}

static void print_text(FILE *out, const char *text)
{
    /* In some locales it is the semicolon that ends a cell. */
    bool is_quoted = strpbrk(text, ",;\"");
    if (is_quoted)
        putc_unlocked('"', out);
    if (looks_like_formula(text))
        putc_unlocked('\'', out);
    if (!is_quoted || !strchr(text, '"')) {
        escape_text(out, text);
    } else {
        char *escaped = escape_copy(text);
        for (const char *next = escaped; *next; next++) {
            if (*next == '"')
                putc_unlocked('"', out);
            putc_unlocked(*next, out);
        }
        free(escaped);
    }
    if (is_quoted)
        putc_unlocked('"', out);
}

static const struct spelling SPELLING = {print_text, "", {"0", "1"}, "", " ", ""};

static void print_table(FILE *out, const struct sheet_table *table, const struct style *style)
{
    size_t count = sheet_column_count(table);
    for (size_t i = 0; i < count && !style->is_sequel; i++)
        fprintf(out, "%s%c", table->columns[i].key, i + 1 < count ? ',' : '\n');
    struct fields *fields = fields_open(out, &SPELLING);
    for (size_t row = 0; row < style_limit(style, table->row_count) && !ferror_unlocked(out);
         row++) {
        struct cell cells[MOST_COLUMNS] = {0};
        table->fill(table->context, row, cells);
        for (size_t i = 0; i < count; i++) {
            fields_put(fields, i, cells[i]);
            putc_unlocked(i + 1 < count ? ',' : '\n', out);
        }
    }
    fields_close(fields);
}

static void print_facts(FILE *out, const struct sheet *sheet, const struct style *style)
{
    if (!style->is_sequel)
        fputs("fact,value\n", out);
    struct fields *fields = fields_open(out, &SPELLING);
    for (size_t i = 0; i < sheet->fact_count; i++) {
        if (!sheet->facts[i].name.key)
            continue;
        fprintf(out, "%s,", sheet->facts[i].name.key);
        fields_put(fields, 0, sheet->facts[i].value);
        fputc('\n', out);
    }
    fields_close(fields);
}

void sheet_print_csv(FILE *out, const struct sheet *sheet, const struct style *style)
{
    for (size_t i = 0; i < sheet->table_count && (style->table || !sheet->facts_lead); i++) {
        if (style_wants(style, sheet->tables[i].key)) {
            print_table(out, &sheet->tables[i], style);
            return;
        }
    }
    print_facts(out, sheet, style);
}
