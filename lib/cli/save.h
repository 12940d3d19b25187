/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Writes a command's output over whatever was there, through store/replace.h, and with no lock.
 *
 * The contents reach the disk before they get the name. Missing folders are made, the old file's
 * permissions are kept, and a symbolic link is followed. Functions return 0 or an errno value. */
#ifndef ARCTALLY_CLI_SAVE_H
#define ARCTALLY_CLI_SAVE_H

#include "base/cursor.h"

#include <stdio.h>

int save_file(const char *path, struct span contents);

/* For output that is made with stdio. */
struct memory_file {
    FILE *out;
    char *bytes;
    size_t size;
};

void memory_file_open(struct memory_file *file);

/* Closes the stream, saves what was written to it, and frees that. */
int memory_file_save(struct memory_file *file, const char *path);

#endif
