/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Prints the rows of CSV and JSON tables, which may have millions.
 *
 * Most of those repeat a name or a share, so each text is encoded only once, and a fraction only
 * when it differs from the one above it. */
#ifndef ARCTALLY_REPORT_FIELDS_H
#define ARCTALLY_REPORT_FIELDS_H

#include "report/sheet/sheet.h"

/* What differs between the formats. */
struct spelling {
    void (*print_text)(FILE *out, const char *text);
    const char *empty, *flags[2];
    const char *list_start, *list_gap, *list_end;

    const char *leads[MOST_COLUMNS]; /* What comes before the cell of each column. */
    const char *row_end, *row_gap;
};

/* Prints the table's first rows. */
void fields_print(FILE *out, const struct sheet_table *table, size_t rows,
                  const struct spelling *spelling);

#endif
