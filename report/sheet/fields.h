/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Prints the cells of CSV and JSON tables, which may have millions of rows.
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
};

struct fields *fields_open(FILE *out, const struct spelling *spelling);

/* Texts are known by their addresses, so one must not change while the fields are open. */
void fields_put(struct fields *fields, size_t column, struct cell cell);

void fields_close(struct fields *fields);

#endif
