/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What gcov-dump's lines for .gcda and .gcno files have in common. */
#ifndef ARCTALLY_PRINT_LINES_H
#define ARCTALLY_PRINT_LINES_H

#include "print/text.h"

enum { RECORD_HEAD_SIZE = 8 };

struct lines {
    const struct text_style *style;
    struct gcov_header header;
    char *path; /* Escaped, if the style says so. */
};

/* Prints the file's header. */
struct lines lines_begin(const char *path, const struct gcov_header *header, uint32_t magic,
                         const struct text_style *style);
void lines_end(struct lines *lines);

/* Starts the line of a record. */
void lines_record(const struct lines *lines, uint32_t tag, size_t offset, size_t size,
                  const char *title);

/* Ends a line, and starts one of a record's contents. */
void lines_continue(const struct lines *lines, size_t offset);

void lines_identity(uint32_t ident, uint32_t lineno_checksum, uint32_t cfg_checksum);
void lines_name(const struct lines *lines, const char *name);

#endif
