/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One table of a sheet as CSV, with a header, and one line for each row. */
#include "cli/escape.h"
#include "cli/memory.h"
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

static void print_table(FILE *out, const struct sheet_table *table, const struct style *style)
{
    struct spelling spelling = {print_text, "", {"0", "1"},      "",
                                " ",        "", .row_end = "\n", .row_gap = ""};
    size_t count = sheet_column_count(table);
    for (size_t i = 0; i < count; i++) {
        spelling.leads[i] = i ? "," : "";
        if (!style->is_sequel)
            fprintf(out, "%s%c", table->columns[i].key, i + 1 < count ? ',' : '\n');
    }
    fields_print(out, table, style_limit(style, table->row_count), &spelling);
}

static void fill_fact(void *facts, size_t row, struct cell *cells)
{
    const struct fact *fact = (const struct fact *)facts + row;
    cells[0] = cell_text(fact->name.key);
    cells[1] = fact->value;
}

static void print_facts(FILE *out, const struct sheet *sheet, const struct style *style)
{
    static const struct column columns[] = {{"fact", NULL}, {"value", NULL}, {0}};
    struct fact *facts = xcalloc(sheet->fact_count, sizeof *facts);
    struct sheet_table table = {.columns = columns, .fill = fill_fact, .context = facts};
    for (size_t i = 0; i < sheet->fact_count; i++)
        if (sheet->facts[i].name.key)
            facts[table.row_count++] = sheet->facts[i];
    print_table(out, &table, &(struct style){.is_sequel = style->is_sequel});
    free(facts);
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
