/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Prints names, which may hold any bytes, so that they stay text. Valid UTF-8 is kept. */
#ifndef ARCTALLY_CLI_ESCAPE_H
#define ARCTALLY_CLI_ESCAPE_H

#include <stdio.h>

/* For a terminal: control characters and stray bytes become \xNN. */
void escape_text(FILE *out, const char *text);

/* The same text, malloc'ed. */
char *escape_copy(const char *text);

/* A JSON string, with its quotes. A stray byte becomes U+FFFD. */
void escape_json(FILE *out, const char *text);

#endif
