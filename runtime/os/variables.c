/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/os/variables.h"

#include "runtime/os/machine.h"

#include <sys/auxv.h>
#include <unistd.h>

static char **early_list;
static bool is_distrusted;

void variables_use(char **list)
{
    early_list = list;
}

void variables_distrust_memory(void)
{
    is_distrusted = true;
}

/* `known_page` spares a system call for each byte. */
static bool is_readable(const void *address, uintptr_t *known_page)
{
    uintptr_t page = (uintptr_t)address & -(uintptr_t)SMALLEST_PAGE;
    if (!is_distrusted || page == *known_page)
        return true;
    if (!machine_can_read(page))
        return false;
    *known_page = page;
    return true;
}

static const char *value_in(const char *entry, const char *name, uintptr_t *known_page)
{
    for (; *name; entry++, name++)
        if (!is_readable(entry, known_page) || *entry != *name)
            return NULL;
    if (!is_readable(entry, known_page) || *entry != '=')
        return NULL;
    for (const char *end = entry; is_readable(end, known_page); end++)
        if (!*end)
            return entry + 1;
    return NULL;
}

const char *variable_value(const char *name)
{
    char **entry = early_list ? early_list : environ;
    if (machine_auxiliary_value(AT_SECURE) || !entry || (uintptr_t)entry % sizeof *entry)
        return NULL;
    uintptr_t list_page = 1, text_page = 1;
    const char *value = NULL;
    for (; !value && is_readable(entry, &list_page) && *entry; entry++)
        value = value_in(*entry, name, &text_page);
    return value;
}
