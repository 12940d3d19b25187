/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Splits C or C++ into tokens, well enough to tell code from comments and to pair its braces.
 *
 * A whole preprocessor directive is one token, and so is a run of operators' characters. */
#ifndef ARCTALLY_REPORT_CHANGES_TOKENS_H
#define ARCTALLY_REPORT_CHANGES_TOKENS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct token {
    const char *text;
    uint32_t size;
    uint32_t line, last_line;
    uint32_t enclosing; /* The innermost brace that is open before this token, or NONE. */
    uint32_t closing;   /* For an opening brace, or NONE. */
};

/* After the last comes one that is empty. The items are malloc'ed, and point into the text. */
struct tokens {
    struct token *items;
    size_t count;
};

struct tokens tokens_of(const char *text);

/* Whether it is one of these words, which blanks part. */
bool token_is(const struct token *token, const char *words);

bool tokens_are_equal(const struct token *a, const struct token *b);

#endif
