/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What is wrong with one input, kept until the command knows what to make of it. */
#ifndef ARCTALLY_CLI_FAULT_H
#define ARCTALLY_CLI_FAULT_H

#include "base/cursor.h"
#include "cli/diag.h"

enum fault_kind {
    FAULT_NONE,
    FAULT_CORRUPT,  /* Damaged, or no profile at all. Only this kind has an offset. */
    FAULT_UNUSABLE, /* It may be whole, but is out of reach, or cannot go into this sum. */
};

/* Start with zeros. */
struct fault {
    enum fault_kind kind;
    size_t offset;
    char *cause;
};

/* Each replaces what was there, and returns false. */
bool fault_set(struct fault *fault, enum fault_kind kind, const char *format, ...)
    PRINTF_LIKE(3, 4);
bool fault_at(struct fault *fault, size_t offset, const char *cause);
bool fault_of_cursor(struct fault *fault, const struct cursor *cursor);

const char *fault_kind_name(enum fault_kind kind);

/* "PATH: corrupt at offset N: CAUSE", malloc'ed. */
char *fault_describe(const struct fault *fault, const char *path);

void fault_clear(struct fault *fault);

#endif
