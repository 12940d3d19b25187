/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/entry/exec_list.h"

#include <alloca.h>
#include <stddef.h>

int exec_list(struct exec_call call, const char *path, const char *first, va_list rest)
{
    size_t count = 1;
    va_list counting;
    va_copy(counting, rest);
    for (const char *each = first; each; each = va_arg(counting, const char *))
        count++;
    va_end(counting);

    /* A vfork child has no other memory that an exec gives back. */
    char **arguments = alloca(count * sizeof *arguments);
    arguments[0] = (char *)first;
    for (size_t i = 1; i < count; i++)
        arguments[i] = va_arg(rest, char *);

    if (call.plain)
        return call.plain(path, arguments);
    return call.with_environment(path, arguments, va_arg(rest, char **));
}
