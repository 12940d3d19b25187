/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/coverage/name_list.h"

#include "cli/memory.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_NAMES = 10 };

static int name_order(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void names_sort(struct words *names)
{
    if (names->count)
        qsort(names->items, names->count, sizeof *names->items, name_order);
    size_t kept = 0;
    for (size_t i = 0; i < names->count; i++) {
        if (kept && strcmp(names->items[kept - 1], names->items[i]) == 0)
            free(names->items[i]);
        else
            names->items[kept++] = names->items[i];
    }
    names->count = kept;
}

void note_names(struct words *notes, struct words *names, const char *text)
{
    names_sort(names);
    char *list = xstrdup("");
    for (size_t i = 0; i < names->count && i <= MOST_NAMES; i++) {
        char *longer = i == MOST_NAMES ? xasprintf("%s and %zu more", list, names->count - i)
                                       : xasprintf("%s%s%s", list, i ? ", " : "", names->items[i]);
        free(list);
        list = longer;
    }
    if (names->count)
        *APPEND(notes->items, notes->count) = xasprintf("%s: %s", list, text);
    free(list);
    words_free(names);
}
