/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Jansson's values, from ours. None of these returns null, once values_start has been called. */
#ifndef ARCTALLY_REPORT_VALUES_H
#define ARCTALLY_REPORT_VALUES_H

#include "report/sheet/sheet.h"

#include <jansson.h>

/* Makes Jansson end the command when memory runs out, as cli/memory.h does. */
void values_start(void);

/* Any bytes. A text that is not UTF-8 is spelt as for a terminal. Null gives JSON's null. */
json_t *value_of_text(const char *text);

/* Not for CELL_COUNTS. */
json_t *value_of_cell(struct cell cell);

/* An object with a member for each of the sheet's facts. */
json_t *value_of_facts(const struct sheet *sheet);

json_t *value_of_words(const struct words *words);

/* These print it on one line, and free it. The second is for the inside of a script element. */
void value_print(FILE *out, json_t *value);
void value_print_in_page(FILE *out, json_t *value);

#endif
