/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The inputs that a command is given: files, folders, "@list" files, and "-" for standard input.
 *
 * A list has one path on each line, relative to the current folder. It may have a byte-order mark,
 * CR or CRLF, blank lines, and comments that start with "#". A line that names no file as it stands
 * loses its outer blanks, its quotes and a comment at its end. */
#ifndef ARCTALLY_CLI_OPERANDS_H
#define ARCTALLY_CLI_OPERANDS_H

#include "base/cursor.h"

struct operand {
    char *path;
    int64_t weight;
    bool is_folder;
    struct span contents; /* Of a profile on standard input, which has no file to read. */
};

/* Start with zeros. */
struct operands {
    struct operand *items;
    size_t count;
};

/* Adds one argument of a command line. Standard input holds a list, or else one profile.
 * False, after a message, if a list cannot be read. */
bool operands_add(struct operands *operands, const char *argument, int64_t weight);

/* Adds a path, whatever it looks like. */
void operands_add_path(struct operands *operands, const char *path, int64_t weight);

/* Adds the paths in a list's text, which it changes. A zero byte must follow the text. */
bool operands_add_list(struct operands *operands, const char *list_name, char *text, size_t size,
                       int64_t weight);

void operands_free(struct operands *operands);

#endif
