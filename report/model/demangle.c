/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/model/demangle.h"

#include "cli/memory.h"

#include <string.h>

/* The C++ ABI's demangler. Its header is for C++ only. */
char *__cxa_demangle(const char *symbol, char *buffer, size_t *size, int *status);

char *demangle(const char *symbol)
{
    /* It would also take a C name such as "i" for a type. */
    char *plain = strncmp(symbol, "_Z", 2) == 0 ? __cxa_demangle(symbol, NULL, NULL, NULL) : NULL;
    return plain ? plain : xstrdup(symbol);
}
