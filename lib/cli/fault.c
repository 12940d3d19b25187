/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/fault.h"

#include "cli/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

bool fault_set(struct fault *fault, enum fault_kind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *cause = xvasprintf(format, arguments);
    va_end(arguments);
    fault_clear(fault);
    fault->kind = kind;
    fault->cause = cause;
    return false;
}

bool fault_at(struct fault *fault, size_t offset, const char *cause)
{
    fault_set(fault, FAULT_CORRUPT, "%s", cause);
    fault->offset = offset;
    return false;
}

bool fault_of_cursor(struct fault *fault, const struct cursor *cursor)
{
    return fault_at(fault, cursor->error_offset, cursor->error);
}

const char *fault_kind_name(enum fault_kind kind)
{
    static const char *const names[] = {
        [FAULT_NONE] = "whole",
        [FAULT_CORRUPT] = "corrupt",
        [FAULT_UNUSABLE] = "unusable",
    };
    return names[kind];
}

char *fault_describe(const struct fault *fault, const char *path)
{
    if (fault->kind == FAULT_CORRUPT)
        return xasprintf("%s: corrupt at offset %zu: %s", path, fault->offset, fault->cause);
    return xasprintf("%s: %s: %s", path, fault_kind_name(fault->kind), fault->cause);
}

void fault_clear(struct fault *fault)
{
    free(fault->cause);
    *fault = (struct fault){0};
}
