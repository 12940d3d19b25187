/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A sheet for people: aligned columns, grouped digits, short paths, and no row of zeros. */
#include "cli/escape.h"
#include "cli/memory.h"
#include "cli/names.h"
#include "report/sheet/sheet.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A longer text in any column but the last is cut short. */
enum { WIDEST_COLUMN = 56, NARROWEST_LAST = 24, GAP = 2 };

#define ELLIPSIS "..."

struct printer {
    FILE *out;
    const struct style *style;
    char *folder; /* The current one, or null. */
    bool has_printed;
};

struct shape {
    size_t widths[MOST_COLUMNS]; /* 0 for a column that is not shown. */
    bool is_text[MOST_COLUMNS];
    size_t last;
};

static char *group_digits(int64_t count)
{
    char digits[sizeof "-9223372036854775808"], grouped[2 * sizeof digits], *next = grouped;
    int length = snprintf(digits, sizeof digits, "%" PRId64, count);
    for (int i = 0; i < length; i++) {
        if (i > (count < 0) && (length - i) % 3 == 0)
            *next++ = ',';
        *next++ = digits[i];
    }
    *next = '\0';
    return xstrdup(grouped);
}

static char *spell_place(const struct printer *printer, struct cell cell)
{
    const char *below = printer->folder ? name_below(cell.text, printer->folder) : NULL;
    char *file = escape_copy(
        below && strlen(below) < WIDEST_COLUMN - sizeof ":99999" ? below : name_base(cell.text));
    if (!cell.number)
        return file;
    char *place = xasprintf("%s:%" PRId64, file, cell.number);
    free(file);
    return place;
}

static char *spell(const struct printer *printer, struct cell cell)
{
    switch (cell.kind) {
    case CELL_TEXT:
        return escape_copy(cell.text);
    case CELL_PLACE:
        return spell_place(printer, cell);
    case CELL_COUNT:
        return group_digits(cell.number);
    case CELL_NUMBER:
        return xasprintf("%" PRId64, cell.number);
    case CELL_SHARE:
        return xasprintf("%.1f%%", 100 * cell.real);
    case CELL_RATIO:
        return xasprintf("%.2f", cell.real);
    case CELL_FLAG:
        return xstrdup(cell.number ? "yes" : "no");
    default:
        return xstrdup("-");
    }
}

static bool starts_character(char byte)
{
    return (byte & 0xc0) != 0x80;
}

static size_t characters_in(const char *text)
{
    size_t count = 0;
    for (; *text; text++)
        count += starts_character(*text);
    return count;
}

static void print_cut(FILE *out, const char *text, size_t width)
{
    size_t room = width - strlen(ELLIPSIS);
    for (; !starts_character(*text) || room-- > 0; text++)
        fputc(*text, out);
    fputs(ELLIPSIS, out);
}

static void print_field(FILE *out, const struct shape *shape, size_t column, const char *text)
{
    size_t width = shape->widths[column], length = characters_in(text);
    bool is_last = column == shape->last;
    if (length > width)
        print_cut(out, text, width);
    else if (shape->is_text[column])
        fprintf(out, "%s%*s", text, is_last ? 0 : (int)(width - length), "");
    else
        fprintf(out, "%*s%s", (int)(width - length), "", text);
    fprintf(out, "%*s", is_last ? 0 : GAP, "");
    if (is_last)
        fputc('\n', out);
}

static void widen(const struct printer *printer, struct shape *shape, size_t column,
                  struct cell cell)
{
    char *text = spell(printer, cell);
    size_t length = characters_in(text);
    if (length > shape->widths[column])
        shape->widths[column] = length;
    shape->is_text[column] = cell.kind == CELL_TEXT || cell.kind == CELL_PLACE;
    free(text);
}

static void fit(struct shape *shape, size_t line_width)
{
    size_t used = 0;
    for (size_t i = 0; i < shape->last; i++) {
        if (shape->widths[i] > WIDEST_COLUMN)
            shape->widths[i] = WIDEST_COLUMN;
        used += shape->widths[i] ? shape->widths[i] + GAP : 0;
    }
    size_t room = line_width > used + NARROWEST_LAST ? line_width - used : NARROWEST_LAST;
    if (line_width && shape->widths[shape->last] > room)
        shape->widths[shape->last] = room;
}

/* A column with nothing in it is left out. */
static struct shape measure(const struct printer *printer, const struct sheet_table *table,
                            size_t rows)
{
    struct shape shape = {0};
    size_t count = sheet_column_count(table);
    for (size_t row = 0; row < rows; row++) {
        struct cell cells[MOST_COLUMNS] = {0};
        table->fill(table->context, row, cells);
        for (size_t i = 0; i < count; i++)
            if (table->columns[i].heading && cells[i].kind != CELL_EMPTY)
                widen(printer, &shape, i, cells[i]);
    }
    for (size_t i = 0; i < count; i++) {
        if (!shape.widths[i])
            continue;
        shape.last = i;
        if (strlen(table->columns[i].heading) > shape.widths[i])
            shape.widths[i] = strlen(table->columns[i].heading);
    }
    /* Only names are cut at the edge of the screen: a sentence may run on. */
    fit(&shape, table->is_prose ? 0 : printer->style->width);
    return shape;
}

static void start_paragraph(struct printer *printer)
{
    if (printer->has_printed)
        fputc('\n', printer->out);
    printer->has_printed = true;
}

static void print_table(struct printer *printer, const struct sheet_table *table)
{
    size_t rows = style_limit(printer->style, table->notable_count);
    if (!rows)
        return;
    struct shape shape = measure(printer, table, rows);
    start_paragraph(printer);
    if (table->title)
        fprintf(printer->out, "%s\n", table->title);
    for (size_t i = 0; i <= shape.last && !table->is_prose; i++)
        if (shape.widths[i])
            print_field(printer->out, &shape, i, table->columns[i].heading);

    for (size_t row = 0; row < rows; row++) {
        struct cell cells[MOST_COLUMNS] = {0};
        table->fill(table->context, row, cells);
        fputs(table->is_prose ? "- " : "", printer->out);
        for (size_t i = 0; i <= shape.last; i++) {
            if (!shape.widths[i])
                continue;
            char *text = spell(printer, cells[i]);
            print_field(printer->out, &shape, i, text);
            free(text);
        }
    }
    if (rows < table->notable_count)
        fprintf(printer->out, "(%zu more; --top=0 shows all)\n", table->notable_count - rows);
}

static bool is_shown(const struct fact *fact)
{
    return fact->name.heading && fact->value.kind != CELL_EMPTY;
}

static void print_facts(struct printer *printer, const struct sheet *sheet)
{
    const struct fact *end = sheet->facts + sheet->fact_count;
    size_t width = 0;
    for (const struct fact *fact = sheet->facts; fact < end; fact++)
        if (is_shown(fact) && strlen(fact->name.heading) > width)
            width = strlen(fact->name.heading);
    if (width)
        start_paragraph(printer);
    for (const struct fact *fact = sheet->facts; fact < end; fact++) {
        if (!is_shown(fact))
            continue;
        char *text = spell(printer, fact->value);
        fprintf(printer->out, "%-*s%s\n", (int)width + GAP, fact->name.heading, text);
        free(text);
    }
}

void sheet_print_text(FILE *out, const struct sheet *sheet, const struct style *style)
{
    struct printer printer = {out, style, get_current_dir_name(), style->is_sequel};
    if (style_wants(style, FACTS_KEY))
        print_facts(&printer, sheet);
    for (size_t i = 0; i < sheet->table_count; i++) {
        const struct sheet_table *table = &sheet->tables[i];
        if (style->table ? style_wants(style, table->key) : table->title != NULL)
            print_table(&printer, table);
    }
    free(printer.folder);
}
