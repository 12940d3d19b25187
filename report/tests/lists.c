/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/tests/lists.h"

#include "cli/memory.h"

#include <stdlib.h>

struct lists lists_invert(struct numbers (*list_of)(void *context, size_t owner), void *context,
                          size_t count, size_t bound)
{
    size_t *starts = xcalloc(bound + 1, sizeof *starts);
    for (size_t owner = 0; owner < count; owner++) {
        struct numbers list = list_of(context, owner);
        for (size_t i = 0; i < list.count; i++)
            starts[list.items[i]]++;
    }
    for (size_t i = 0; i < bound; i++)
        starts[i + 1] += starts[i];
    /* Each start is now its list's end, and moves back as the list fills. */
    uint32_t *items = xcalloc(starts[bound], sizeof *items);
    for (size_t owner = count; owner-- > 0;) {
        struct numbers list = list_of(context, owner);
        for (size_t i = 0; i < list.count; i++)
            items[--starts[list.items[i]]] = (uint32_t)owner;
    }
    return (struct lists){starts, items};
}

void lists_free(struct lists *lists)
{
    free(lists->starts);
    free(lists->items);
    *lists = (struct lists){0};
}
