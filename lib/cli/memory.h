/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Allocation for the commands. None of these returns null: when memory runs out, the command says
 * so and ends with STATUS_FAILED. Files are only ever replaced whole, so that loses nothing. */
#ifndef ARCTALLY_CLI_MEMORY_H
#define ARCTALLY_CLI_MEMORY_H

#include "base/cursor.h"
#include "base/scratch.h"
#include "cli/diag.h"

#include <stdarg.h>
#include <stddef.h>

#define NEVER_NULL __attribute__((returns_nonnull))

void *xcalloc(size_t count, size_t size) NEVER_NULL;
void *xreallocarray(void *memory, size_t count, size_t size) NEVER_NULL;
char *xstrdup(const char *text) NEVER_NULL;
char *xvasprintf(const char *format, va_list arguments) PRINTF_LIKE(1, 0) NEVER_NULL;
char *xasprintf(const char *format, ...) PRINTF_LIKE(1, 2) NEVER_NULL;

/* Room for one more item in an array of `count`, which has only ever grown by this function. */
void *xgrow(void *items, size_t count, size_t size) NEVER_NULL;

/* *APPEND(items, count) = item; */
#define APPEND(items, count) \
    ((items) = xgrow(items, count, sizeof(__typeof__(*(items)))), &(items)[(count)++])

/* A scratch that is never exhausted, and copies of text and of bytes in one. */
struct scratch heap_scratch(void);
char *scratch_text(struct scratch *scratch, const char *text) NEVER_NULL;
struct span scratch_copy(struct scratch *scratch, struct span span);

_Noreturn void out_of_memory(void);

#endif
