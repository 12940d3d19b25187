/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a view has to say, apart from any format: some single facts, and some tables.
 *
 * A table's rows are made one at a time as they are printed, so it takes no memory of its own.
 * Texts may hold any bytes; each format keeps them text. The caller checks the stream for errors.
 */
#ifndef ARCTALLY_REPORT_SHEET_H
#define ARCTALLY_REPORT_SHEET_H

#include "base/scratch.h"
#include "cli/diag.h"
#include "cli/words.h"

#include <stdint.h>
#include <stdio.h>

enum cell_kind {
    CELL_EMPTY, /* Not known, or does not apply. */
    CELL_TEXT,
    CELL_PLACE, /* A file. Text for people shortens it, and adds `number` as the line. */
    CELL_COUNT,
    CELL_NUMBER, /* Names something, so its digits are not grouped. */
    CELL_COUNTS, /* `number` of them. */
    CELL_SHARE,  /* Of 1. People see a percentage. */
    CELL_RATIO,
    CELL_FLAG,
};

struct cell {
    enum cell_kind kind;
    int64_t number;
    union {
        const char *text;
        const int64_t *counts;
        double real;
    };
    uint32_t function; /* For a text that names one: 1 more than its number. A page links it. */
};

static inline struct cell cell_text(const char *text)
{
    return (struct cell){text ? CELL_TEXT : CELL_EMPTY, .text = text};
}

static inline struct cell cell_place(const char *path, int64_t line)
{
    return (struct cell){path ? CELL_PLACE : CELL_EMPTY, line, .text = path};
}

static inline struct cell cell_count(int64_t count)
{
    return (struct cell){CELL_COUNT, .number = count};
}

static inline struct cell cell_size(size_t count)
{
    return cell_count((int64_t)count);
}

static inline struct cell cell_number(int64_t number)
{
    return (struct cell){CELL_NUMBER, .number = number};
}

static inline struct cell cell_share(double part, double whole)
{
    return (struct cell){CELL_SHARE, .real = whole > 0 ? part / whole : 0};
}

static inline struct cell cell_ratio(double part, double whole)
{
    return (struct cell){whole > 0 ? CELL_RATIO : CELL_EMPTY, .real = whole > 0 ? part / whole : 0};
}

static inline struct cell cell_flag(bool flag)
{
    return (struct cell){CELL_FLAG, .number = flag};
}

static inline struct cell cell_if(bool is_known, struct cell cell)
{
    return is_known ? cell : (struct cell){0};
}

enum { MOST_COLUMNS = 16 };

struct column {
    const char *key;     /* For programs. Null ends a list of columns. */
    const char *heading; /* For people, or null to leave the column out of their text. */
};

struct sheet_table {
    const char *key;
    const char *title; /* Null leaves the table out of text, unless it is asked for. */
    const struct column *columns;
    size_t row_count;
    size_t notable_count; /* So many rows are worth showing to people; they come first. */

    /* Sets a cell for each column. What they point to lasts as long as the sheet, but for the
     * array of CELL_COUNTS, which lasts until the next call. */
    void (*fill)(void *context, size_t row, struct cell *cells);
    void *context;
    bool is_prose; /* People see a list of sentences. */
};

struct fact {
    struct column name; /* One that only rewords others for people has no key. */
    struct cell value;
};

struct sheet {
    const char *view;
    struct fact *facts;
    struct sheet_table *tables;
    size_t fact_count, table_count;
    bool facts_lead;    /* They, and not the first table, are what CSV has by default. */
    struct words notes; /* What is missing. They go to stderr, and JSON repeats them. */
    struct scratch memory;
};

#define FACTS_KEY "facts"

struct sheet sheet_start(const char *view);
void sheet_add_fact(struct sheet *sheet, const char *key, const char *heading, struct cell value);
void sheet_add_table(struct sheet *sheet, struct sheet_table table);

/* These last as long as the sheet. */
void *sheet_keep(struct sheet *sheet, const void *item, size_t size);
const char *sheet_format(struct sheet *sheet, const char *format, ...) PRINTF_LIKE(2, 3);

#define SHEET_KEEP(sheet, item) sheet_keep(sheet, &(item), sizeof(item))

void sheet_free(struct sheet *sheet);

size_t sheet_column_count(const struct sheet_table *table);

/* A sheet has the first three. The next four are for coverage, and the rest for tests. */
enum format {
    FORMAT_TEXT,
    FORMAT_CSV,
    FORMAT_JSON,
    FORMAT_MARKDOWN,
    FORMAT_LCOV,
    FORMAT_COBERTURA,
    FORMAT_SONARQUBE,
    FORMAT_NAMES,
    FORMAT_CTEST,
    FORMAT_GTEST,
    FORMATS
};

struct style {
    enum format format;
    const char *table; /* The key of the only one to print, or null. */
    size_t top;        /* The most rows of a table, or 0 for all. */
    size_t width;      /* Of a line of text, or 0 for any. */
    bool is_sequel;    /* Of an earlier sheet in the stream, so CSV has its header already. */
    bool is_one_line;  /* For JSON. */
};

/* False, after a message, if the style names no table of the sheet's. */
bool sheet_has_table(const struct sheet *sheet, const struct style *style);

void sheet_print(FILE *out, const struct sheet *sheet, const struct style *style);

/* For the files of this folder. */

bool style_wants(const struct style *style, const char *key);
size_t style_limit(const struct style *style, size_t rows);

void sheet_print_text(FILE *out, const struct sheet *sheet, const struct style *style);
void sheet_print_csv(FILE *out, const struct sheet *sheet, const struct style *style);
void sheet_print_json(FILE *out, const struct sheet *sheet, const struct style *style);

#endif
