/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/memory.h"

#include "base/pages.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void out_of_memory(void)
{
    diag_error("out of memory; raise the limit, or give it less at a time");
    _exit(STATUS_FAILED);
}

static void *checked(void *memory)
{
    if (!memory)
        out_of_memory();
    return memory;
}

void *xcalloc(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size));
}

void *xreallocarray(void *memory, size_t count, size_t size)
{
    return checked(reallocarray(memory, count ? count : 1, size));
}

char *xstrdup(const char *text)
{
    return checked(strdup(text));
}

char *xvasprintf(const char *format, va_list arguments)
{
    char *text;
    if (vasprintf(&text, format, arguments) < 0)
        out_of_memory();
    return text;
}

char *xasprintf(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = xvasprintf(format, arguments);
    va_end(arguments);
    return text;
}

void *xgrow(void *items, size_t count, size_t size)
{
    /* The capacity is the next power of two, so it need not be stored. */
    return count & (count - 1) ? items : xreallocarray(items, 2 * count, size);
}

static void *checked_pages(size_t size)
{
    return checked(pages_get(size));
}

struct scratch heap_scratch(void)
{
    static const struct scratch_source source = {checked_pages, pages_put};
    return (struct scratch){.source = &source};
}

char *scratch_text(struct scratch *scratch, const char *text)
{
    size_t size = strlen(text) + 1;
    return memcpy(checked(scratch_take(scratch, size, 1)), text, size);
}

struct span scratch_copy(struct scratch *scratch, struct span span)
{
    if (span.size)
        span.bytes = memcpy(checked(scratch_take(scratch, span.size, 1)), span.bytes, span.size);
    return span;
}
