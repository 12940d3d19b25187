/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/sheet/fields.h"

#include "cli/memory.h"
#include "profile/index.h"

#include <stdlib.h>

/* The last text and fraction of a column. */
struct above {
    const char *text;
    size_t encoded; /* Where it starts in the store. */
    double real;
    char digits[sizeof "-1.23456e-308"];
};

struct fields {
    FILE *out;
    const struct spelling *spelling;
    struct above above[MOST_COLUMNS];

    /* Every text so far, encoded, and ended by a zero byte. */
    FILE *store;
    char *bytes;
    size_t size;
    struct index by_address;
};

struct fields *fields_open(FILE *out, const struct spelling *spelling)
{
    struct fields *fields = xcalloc(1, sizeof *fields);
    fields->out = out;
    fields->spelling = spelling;
    fields->store = open_memstream(&fields->bytes, &fields->size);
    if (!fields->store)
        out_of_memory();
    return fields;
}

static size_t encode(struct fields *fields, const char *text)
{
    struct index_search at = index_search(&fields->by_address, (uintptr_t)text);
    if (index_next(&at))
        return at.item;

    size_t start = fields->size;
    fields->spelling->print_text(fields->store, text);
    fputc('\0', fields->store);
    if (fflush(fields->store) != 0 || ferror(fields->store))
        out_of_memory();
    index_add(&fields->by_address, (uintptr_t)text, start);
    return start;
}

static void put_text(struct fields *fields, struct above *above, const char *text)
{
    if (text != above->text)
        above->encoded = encode(fields, text);
    above->text = text;
    fputs_unlocked(fields->bytes + above->encoded, fields->out);
}

static void put_real(FILE *out, struct above *above, double real)
{
    if (!*above->digits || real != above->real)
        snprintf(above->digits, sizeof above->digits, "%.6g", real);
    above->real = real;
    fputs_unlocked(above->digits, out);
}

/* Several times as fast as fprintf. */
static void put_integer(FILE *out, int64_t number)
{
    char digits[sizeof "-9223372036854775808"], *first = digits + sizeof digits;
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
    do
        *--first = (char)('0' + rest % 10);
    while (rest /= 10);
    if (number < 0)
        *--first = '-';
    while (first < digits + sizeof digits)
        putc_unlocked(*first++, out);
}

static void put_list(const struct fields *fields, const int64_t *counts, int64_t count)
{
    fputs_unlocked(fields->spelling->list_start, fields->out);
    for (int64_t i = 0; i < count; i++) {
        if (i)
            fputs_unlocked(fields->spelling->list_gap, fields->out);
        put_integer(fields->out, counts[i]);
    }
    fputs_unlocked(fields->spelling->list_end, fields->out);
}

void fields_put(struct fields *fields, size_t column, struct cell cell)
{
    switch (cell.kind) {
    case CELL_EMPTY:
        fputs_unlocked(fields->spelling->empty, fields->out);
        break;
    case CELL_TEXT:
    case CELL_PLACE:
        put_text(fields, &fields->above[column], cell.text);
        break;
    case CELL_COUNT:
    case CELL_NUMBER:
        put_integer(fields->out, cell.number);
        break;
    case CELL_COUNTS:
        put_list(fields, cell.counts, cell.number);
        break;
    case CELL_SHARE:
    case CELL_RATIO:
        put_real(fields->out, &fields->above[column], cell.real);
        break;
    case CELL_FLAG:
        fputs_unlocked(fields->spelling->flags[cell.number], fields->out);
        break;
    }
}

void fields_close(struct fields *fields)
{
    fclose(fields->store);
    free(fields->bytes);
    index_free(&fields->by_address);
    free(fields);
}
