/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The formats with a row for each file: text, Markdown and CSV. */
#include "cli/escape.h"
#include "cli/memory.h"
#include "report/formats/formats.h"
#include "report/formats/print.h"
#include "report/sheet/sheet.h"

#include <stdlib.h>
#include <string.h>

/* With these limits, Markdown fits in the 65,536 characters of a comment on GitHub. */
enum { MARKDOWN_RANGES = 8, MARKDOWN_NAMES = 50 };

#define UNMEASURED "Changed, but in no object:"

struct file_table {
    const struct coverage *coverage;
    const struct covered_file **rows;
    size_t row_count;
    enum measure columns; /* Conditions are shown only where there are some. */
};

static size_t missed_in(const struct covered_file *file)
{
    return file->scores.of[MEASURE_LINES].total - file->scores.of[MEASURE_LINES].covered;
}

static int missed_order(const void *first, const void *second)
{
    const struct covered_file *const *a = first, *const *b = second;
    int order = ORDER(missed_in(*b), missed_in(*a));
    return order ? order : ORDER(*a, *b);
}

static struct file_table table_of(const struct coverage *coverage, size_t top)
{
    struct file_table table = {
        coverage, xcalloc(coverage->file_count, sizeof(struct covered_file *)),
        coverage->file_count,
        coverage->total.of[MEASURE_CONDITIONS].total ? MEASURES : MEASURE_CONDITIONS};
    for (size_t i = 0; i < table.row_count; i++)
        table.rows[i] = &coverage->files[i];
    if (top && top < table.row_count) {
        qsort(table.rows, table.row_count, sizeof(struct covered_file *), missed_order);
        table.row_count = top;
    }
    return table;
}

/* A range goes on across lines that have no code. Among changed lines it does not, since the lines
 * between them may have run. */
static void write_missed(FILE *out, const struct file_table *table, const struct covered_file *file,
                         size_t most)
{
    const struct covered_line *line = file->counts.lines, *end = line + file->counts.line_count;
    for (size_t ranges = 0; line < end; line++) {
        if (line->count > 0)
            continue;
        if (ranges == most) {
            fputs(", ...", out);
            return;
        }
        uint32_t first = line->line;
        while (line + 1 < end && line[1].count == 0 &&
               (!table->coverage->is_of_changes || line[1].line == line->line + 1))
            line++;
        print_number(out, ranges++ ? ", " : "", first);
        if (line->line != first)
            print_number(out, "-", line->line);
    }
}

enum { PERCENT_SIZE = sizeof "100.0%" };

/* It is 100.0% only if nothing was missed, and 0.0% only if all was. */
static const char *percent_of(struct score score, char text[PERCENT_SIZE])
{
    if (!score.total)
        return "-";
    size_t tenths = (2000 * score.covered / score.total + 1) / 2;
    tenths += tenths == 0 && score.covered;
    tenths -= tenths == 1000 && score.covered < score.total;
    snprintf(text, PERCENT_SIZE, "%u.%u%%", (unsigned)(tenths / 10 % 1000),
             (unsigned)(tenths % 10));
    return text;
}

static int width_of(const char *text)
{
    int width = 0;
    for (; *text; text++)
        width += (*text & 0xc0) != 0x80;
    return width;
}

static int digits_of(const struct file_table *table, enum measure measure)
{
    return snprintf(NULL, 0, "%zu", table->coverage->total.of[measure].total);
}

static void write_text_row(FILE *out, const struct file_table *table, const char *name,
                           int name_width, const struct scores *scores)
{
    fprintf(out, "%s%*s", name, name_width - width_of(name), "");
    for (enum measure measure = 0; measure < table->columns; measure++) {
        char percent[PERCENT_SIZE], fraction[2 * sizeof "18446744073709551615"];
        struct score score = scores->of[measure];
        snprintf(fraction, sizeof fraction, "%zu/%zu", score.covered, score.total);
        fprintf(out, "   %*s %*s", 2 * digits_of(table, measure) + 1, fraction, PERCENT_SIZE - 1,
                percent_of(score, percent));
    }
}

static void write_text_table(FILE *out, const struct file_table *table)
{
    const char *heading = table->coverage->is_of_changes ? "changed in" : "file";
    char **names = xcalloc(table->row_count, sizeof *names);
    int name_width = (int)strlen(table->coverage->is_of_changes ? heading : "total");
    for (size_t i = 0; i < table->row_count; i++) {
        names[i] = escape_copy(table->rows[i]->name);
        name_width = width_of(names[i]) > name_width ? width_of(names[i]) : name_width;
    }
    fprintf(out, "%-*s", name_width, heading);
    for (enum measure measure = 0; measure < table->columns; measure++)
        fprintf(out, "   %*s", 2 * digits_of(table, measure) + 1 + PERCENT_SIZE,
                MEASURE_NAMES[measure]);
    fputs("   missed lines\n", out);
    for (size_t i = 0; i < table->row_count; i++) {
        write_text_row(out, table, names[i], name_width, &table->rows[i]->scores);
        fputs(missed_in(table->rows[i]) ? "   " : "", out);
        write_missed(out, table, table->rows[i], SIZE_MAX);
        fputs(table->rows[i]->is_changed ? "   (changed after compilation)\n" : "\n", out);
        free(names[i]);
    }
    if (table->row_count < table->coverage->file_count)
        fprintf(out, "(%zu more; --top=0 shows all)\n",
                table->coverage->file_count - table->row_count);
    write_text_row(out, table, "total", name_width, &table->coverage->total);
    fputc('\n', out);
    free(names);
}

void coverage_write_text(FILE *out, const struct coverage *coverage, size_t top)
{
    struct file_table table = table_of(coverage, top);
    if (table.row_count)
        write_text_table(out, &table);
    else
        fputs("No changed line has code that was measured.\n", out);
    for (size_t i = 0; i < coverage->unmeasured.count; i++) {
        fputs(i ? "  " : "\n" UNMEASURED "\n  ", out);
        escape_text(out, coverage->unmeasured.items[i]);
        fputc('\n', out);
    }
    free(table.rows);
}

/* Only in a code span does GitHub make nothing of "@name", "#1" and addresses. Its fence is longer
 * than any run of backticks inside. In a table, a bar needs a backslash even there. */
static void write_code_span(FILE *out, const char *text, bool in_table)
{
    char *printable = escape_copy(text);
    size_t fence = 1;
    for (const char *next = printable; *next; next++)
        fence = strspn(next, "`") >= fence ? strspn(next, "`") + 1 : fence;
    for (size_t i = 0; i < fence; i++)
        fputc('`', out);
    fputs(fence > 1 ? " " : "", out);
    for (const char *next = printable; *next; next++) {
        if (in_table && *next == '\\' && next[1] == '|')
            fputs("\\x5c", out);
        else
            fprintf(out, in_table && *next == '|' ? "\\%c" : "%c", *next);
    }
    fputs(fence > 1 ? " " : "", out);
    for (size_t i = 0; i < fence; i++)
        fputc('`', out);
    free(printable);
}

static void write_markdown_scores(FILE *out, const struct file_table *table,
                                  const struct scores *scores)
{
    for (enum measure measure = 0; measure < table->columns; measure++) {
        char percent[PERCENT_SIZE];
        struct score score = scores->of[measure];
        fprintf(out, " | %s", percent_of(score, percent));
        if (score.total)
            fprintf(out, " (%zu/%zu)", score.covered, score.total);
    }
    fputs(" | ", out);
}

static void write_markdown_table(FILE *out, const struct file_table *table)
{
    fputs("| file", out);
    for (enum measure measure = 0; measure < table->columns; measure++)
        fprintf(out, " | %s", MEASURE_NAMES[measure]);
    fputs(" | missed lines |\n|---", out);
    for (enum measure measure = 0; measure < table->columns; measure++)
        fputs("|--:", out);
    fputs("|---|\n| **total**", out);
    write_markdown_scores(out, table, &table->coverage->total);
    fputs("|\n", out);
    for (size_t i = 0; i < table->row_count; i++) {
        fputs("| ", out);
        write_code_span(out, table->rows[i]->name, true);
        write_markdown_scores(out, table, &table->rows[i]->scores);
        write_missed(out, table, table->rows[i], MARKDOWN_RANGES);
        fputs(" |\n", out);
    }
    if (table->row_count < table->coverage->file_count)
        fprintf(out, "\nThese are the %zu of %zu files with the most missed lines.\n",
                table->row_count, table->coverage->file_count);
}

static void write_markdown_list(FILE *out, const char *title, const struct words *items)
{
    if (items->count)
        fprintf(out, "\n%s\n\n", title);
    for (size_t i = 0; i < items->count && i < MARKDOWN_NAMES; i++) {
        fputs("- ", out);
        write_code_span(out, items->items[i], false);
        fputc('\n', out);
    }
    if (items->count > MARKDOWN_NAMES)
        fprintf(out, "- and %zu more\n", items->count - MARKDOWN_NAMES);
}

void coverage_write_markdown(FILE *out, const struct coverage *coverage, size_t top)
{
    struct file_table table = table_of(coverage, top);
    fprintf(out, "### Coverage%s\n\n", coverage->is_of_changes ? " of the changed lines" : "");
    if (table.row_count)
        write_markdown_table(out, &table);
    else
        fputs("No changed line has code that was measured.\n", out);
    write_markdown_list(out, UNMEASURED, &coverage->unmeasured);
    write_markdown_list(out, "Notes:", &coverage->notes);
    free(table.rows);
}

struct csv_rows {
    const struct file_table *table;
    struct sheet *sheet;
};

static void fill_csv_row(void *context, size_t row, struct cell *cells)
{
    const struct csv_rows *rows = context;
    const struct covered_file *file = rows->table->rows[row];
    *cells++ = cell_text(file->name);
    for (enum measure measure = 0; measure < MEASURES; measure++) {
        struct score score = file->scores.of[measure];
        *cells++ = cell_size(score.total);
        *cells++ = cell_size(score.covered);
        *cells++ = cell_if(score.total, cell_share((double)score.covered, (double)score.total));
    }
    char *missed = NULL;
    size_t size;
    FILE *text = open_memstream(&missed, &size);
    if (text)
        write_missed(text, rows->table, file, SIZE_MAX);
    if (!text || fclose(text) != 0)
        out_of_memory();
    *cells = cell_text(scratch_text(&rows->sheet->memory, missed));
    free(missed);
}

void coverage_write_csv(FILE *out, const struct coverage *coverage, size_t top)
{
    static const struct column columns[] = {{.key = "file"},
                                            {.key = "lines"},
                                            {.key = "lines_covered"},
                                            {.key = "line_share"},
                                            {.key = "functions"},
                                            {.key = "functions_covered"},
                                            {.key = "function_share"},
                                            {.key = "branches"},
                                            {.key = "branches_covered"},
                                            {.key = "branch_share"},
                                            {.key = "conditions"},
                                            {.key = "conditions_covered"},
                                            {.key = "condition_share"},
                                            {.key = "missed_lines"},
                                            {0}};
    struct file_table table = table_of(coverage, top);
    struct sheet sheet = sheet_start("coverage");
    struct csv_rows rows = {&table, &sheet};
    sheet_add_table(&sheet, (struct sheet_table){.key = "files",
                                                 .columns = columns,
                                                 .row_count = table.row_count,
                                                 .fill = fill_csv_row,
                                                 .context = &rows});
    sheet_print(out, &sheet, &(struct style){.format = FORMAT_CSV});
    sheet_free(&sheet);
    free(table.rows);
}
