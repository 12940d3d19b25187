/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/sheet/values.h"

#include "cli/escape.h"
#include "cli/memory.h"

#include <stdlib.h>

/* With all but ASCII escaped, no control character can reach a terminal. */
#define DUMP_FLAGS (JSON_ENCODE_ANY | JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(6))

static void *allocate(size_t size)
{
    return xreallocarray(NULL, size, 1);
}

void values_start(void)
{
    json_set_alloc_funcs(allocate, free);
}

json_t *value_of_text(const char *text)
{
    json_t *value = text ? json_string(text) : json_null();
    if (value)
        return value;
    char *escaped = escape_copy(text);
    value = json_string(escaped);
    free(escaped);
    return value;
}

json_t *value_of_cell(struct cell cell)
{
    switch (cell.kind) {
    case CELL_TEXT:
    case CELL_PLACE:
        return value_of_text(cell.text);
    case CELL_COUNT:
    case CELL_NUMBER:
        return json_integer(cell.number);
    case CELL_SHARE:
    case CELL_RATIO:
        return json_real(cell.real);
    case CELL_FLAG:
        return json_boolean(cell.number);
    default:
        return json_null();
    }
}

json_t *value_of_facts(const struct sheet *sheet)
{
    json_t *facts = json_object();
    for (size_t i = 0; i < sheet->fact_count; i++)
        if (sheet->facts[i].name.key)
            json_object_set_new(facts, sheet->facts[i].name.key,
                                value_of_cell(sheet->facts[i].value));
    return facts;
}

json_t *value_of_words(const struct words *words)
{
    json_t *array = json_array();
    for (size_t i = 0; i < words->count; i++)
        json_array_append_new(array, value_of_text(words->items[i]));
    return array;
}

/* Jansson hands over a few bytes at a time. */
static int put(const char *bytes, size_t size, void *out)
{
    for (size_t i = 0; i < size; i++)
        putc_unlocked(bytes[i], (FILE *)out);
    return 0;
}

/* "<" occurs only in strings, and without it nothing can end the element or open a comment. */
static int put_in_page(const char *bytes, size_t size, void *out)
{
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] == '<')
            fputs("\\u003c", out);
        else
            putc_unlocked(bytes[i], (FILE *)out);
    }
    return 0;
}

void value_print(FILE *out, json_t *value)
{
    json_dump_callback(value, put, out, DUMP_FLAGS);
    json_decref(value);
}

void value_print_in_page(FILE *out, json_t *value)
{
    json_dump_callback(value, put_in_page, out, DUMP_FLAGS);
    json_decref(value);
}
