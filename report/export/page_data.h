/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The data of a page, as elements that its script reads when it first needs them.
 *
 * Nothing from a profile is ever written as markup. An element holds JSON, which the script shows
 * as text nodes. Once the page has grown, the JSON is compressed with zlib and put in base64. */
#ifndef ARCTALLY_REPORT_PAGE_DATA_H
#define ARCTALLY_REPORT_PAGE_DATA_H

#include "report/sheet/values.h"

/* Start with {.out = ...}. */
struct page_data {
    FILE *out;
    size_t size; /* Of the elements so far. */

    FILE *json; /* The open element, and what it has written. */
    char *bytes;
    size_t length;
};

/* Returns a stream for the JSON of the next element. Write texts with value_print_in_page. */
FILE *page_data_open(struct page_data *data);

/* Writes the element, unless that would take the page past `limit` bytes. */
bool page_data_close(struct page_data *data, const char *name, size_t limit);

/* Both steps, with no limit. Frees the value. */
void page_data_put(struct page_data *data, const char *name, json_t *value);

#endif
