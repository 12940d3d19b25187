/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One table of a sheet as CSV, with a header, and one line for each row. */
#include "cli/escape.h"
#include "report/sheet/sheet.h"

#include <inttypes.h>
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

static void print_cell(FILE *out, struct cell cell)
{
    switch (cell.kind) {
    case CELL_EMPTY:
        break;
    case CELL_TEXT:
    case CELL_PLACE:
        print_text(out, cell.text);
        break;
    case CELL_COUNT:
    case CELL_NUMBER:
    case CELL_FLAG:
        fprintf(out, "%" PRId64, cell.number);
        break;
    case CELL_COUNTS:
        for (int64_t i = 0; i < cell.number; i++)
            fprintf(out, i ? " %" PRId64 : "%" PRId64, cell.counts[i]);
        break;
    case CELL_SHARE:
    case CELL_RATIO:
        fprintf(out, "%.6g", cell.real);
        break;
    }
}

static void print_table(FILE *out, const struct sheet_table *table, const struct style *style)
{
    size_t count = sheet_column_count(table);
    for (size_t i = 0; i < count && !style->is_sequel; i++)
        fprintf(out, "%s%c", table->columns[i].key, i + 1 < count ? ',' : '\n');
    for (size_t row = 0; row < style_limit(style, table->row_count) && !ferror(out); row++) {
        struct cell cells[MOST_COLUMNS] = {0};
        table->fill(table->context, row, cells);
        for (size_t i = 0; i < count; i++) {
            print_cell(out, cells[i]);
            putc_unlocked(i + 1 < count ? ',' : '\n', out);
        }
    }
}

static void print_facts(FILE *out, const struct sheet *sheet, const struct style *style)
{
    if (!style->is_sequel)
        fputs("fact,value\n", out);
    for (size_t i = 0; i < sheet->fact_count; i++) {
        if (!sheet->facts[i].name.key)
            continue;
        fprintf(out, "%s,", sheet->facts[i].name.key);
        print_cell(out, sheet->facts[i].value);
        fputc('\n', out);
    }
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
