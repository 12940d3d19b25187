/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/sheet/fields.h"

#include "cli/memory.h"
#include "profile/index.h"

#include <stdlib.h>
#include <string.h>

enum { BUFFER_SIZE = 1 << 16 };

/* A column's lead, and its last text and fraction. */
struct above {
    size_t lead_size;
    const char *text;
    size_t start, size; /* Of that text in the store. */
    double real;
    char digits[sizeof "-1.23456e-308"];
};

struct printer {
    FILE *out;
    const struct spelling *spelling;
    struct above above[MOST_COLUMNS];

    /* Every text so far, encoded, and ended by a zero byte. Texts are known by their addresses. */
    FILE *store;
    char *stored;
    size_t stored_size;
    struct index by_address;

    /* A call of stdio costs more than most cells do. */
    size_t used;
    char buffer[BUFFER_SIZE];
};

static void put(struct printer *printer, const char *bytes, size_t size)
{
    if (size <= BUFFER_SIZE - printer->used) {
        memcpy(printer->buffer + printer->used, bytes, size);
        printer->used += size;
        return;
    }
    fwrite(printer->buffer, 1, printer->used, printer->out);
    fwrite(bytes, 1, size, printer->out);
    printer->used = 0;
}

static void put_word(struct printer *printer, const char *word)
{
    put(printer, word, strlen(word));
}

/* Returns where it starts in the store. */
static size_t encode(struct printer *printer, const char *text)
{
    struct index_search at = index_search(&printer->by_address, (uintptr_t)text);
    if (index_next(&at))
        return at.item;

    size_t start = printer->stored_size;
    printer->spelling->print_text(printer->store, text);
    fputc('\0', printer->store);
    if (fflush(printer->store) != 0 || ferror(printer->store))
        out_of_memory();
    index_add(&printer->by_address, (uintptr_t)text, start);
    return start;
}

static void put_text(struct printer *printer, struct above *above, const char *text)
{
    if (text != above->text) {
        above->text = text;
        above->start = encode(printer, text);
        above->size = strlen(printer->stored + above->start);
    }
    put(printer, printer->stored + above->start, above->size);
}

static void put_real(struct printer *printer, struct above *above, double real)
{
    if (!*above->digits || real != above->real)
        snprintf(above->digits, sizeof above->digits, "%.6g", real);
    above->real = real;
    put_word(printer, above->digits);
}

static void put_integer(struct printer *printer, int64_t number)
{
    char digits[sizeof "-9223372036854775808"], *end = digits + sizeof digits, *first = end;
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
    do
        *--first = (char)('0' + rest % 10);
    while (rest /= 10);
    if (number < 0)
        *--first = '-';
    put(printer, first, (size_t)(end - first));
}

static void put_list(struct printer *printer, const int64_t *counts, int64_t count)
{
    put_word(printer, printer->spelling->list_start);
    for (int64_t i = 0; i < count; i++) {
        if (i)
            put_word(printer, printer->spelling->list_gap);
        put_integer(printer, counts[i]);
    }
    put_word(printer, printer->spelling->list_end);
}

static void put_cell(struct printer *printer, struct above *above, const struct cell *cell)
{
    switch (cell->kind) {
    case CELL_EMPTY:
        put_word(printer, printer->spelling->empty);
        break;
    case CELL_TEXT:
    case CELL_PLACE:
        put_text(printer, above, cell->text);
        break;
    case CELL_COUNT:
    case CELL_NUMBER:
        put_integer(printer, cell->number);
        break;
    case CELL_COUNTS:
        put_list(printer, cell->counts, cell->number);
        break;
    case CELL_SHARE:
    case CELL_RATIO:
        put_real(printer, above, cell->real);
        break;
    case CELL_FLAG:
        put_word(printer, printer->spelling->flags[cell->number]);
        break;
    }
}

void fields_print(FILE *out, const struct sheet_table *table, size_t rows,
                  const struct spelling *spelling)
{
    struct printer *printer = xcalloc(1, sizeof *printer);
    printer->out = out;
    printer->spelling = spelling;
    printer->store = open_memstream(&printer->stored, &printer->stored_size);
    if (!printer->store)
        out_of_memory();
    size_t count = sheet_column_count(table);
    for (size_t i = 0; i < count; i++)
        printer->above[i].lead_size = strlen(spelling->leads[i]);

    for (size_t row = 0; row < rows && !ferror_unlocked(out); row++) {
        struct cell cells[MOST_COLUMNS] = {0};
        table->fill(table->context, row, cells);
        if (row)
            put_word(printer, spelling->row_gap);
        for (size_t i = 0; i < count; i++) {
            put(printer, spelling->leads[i], printer->above[i].lead_size);
            put_cell(printer, &printer->above[i], &cells[i]);
        }
        put_word(printer, spelling->row_end);
    }
    fwrite(printer->buffer, 1, printer->used, out);
    fclose(printer->store);
    free(printer->stored);
    index_free(&printer->by_address);
    free(printer);
}
