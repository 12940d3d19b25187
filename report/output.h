/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Where a report goes. A file is replaced whole or not at all, and a profile never. */
#ifndef ARCTALLY_REPORT_OUTPUT_H
#define ARCTALLY_REPORT_OUTPUT_H

#include "cli/save.h"
#include "report/sheet/sheet.h"

#include <stdbool.h>

/* Start with zeros. */
struct output {
    FILE *out;
    const char *path;
    struct memory_file file; /* Unless the path is a pipe or a device. */
};

/* Each is false after a message. A null path stands for stdout, which main checks. */
bool output_is_allowed(const char *path);
bool output_open(struct output *output, const char *path);
bool output_close(struct output *output);

/* Writes a sheet, and says its notes. Returns an exit status. */
int output_sheet(const char *path, struct style style, const struct sheet *sheet);

/* Prints each on stderr. */
void say_notes(const struct words *notes);

#endif
