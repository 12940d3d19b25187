/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/words.h"

#include "cli/memory.h"

#include <stdlib.h>
#include <string.h>

void words_add(struct words *words, const char *word)
{
    *APPEND(words->items, words->count) = xstrdup(word);
}

void words_add_list(struct words *words, const char *list)
{
    while (*(list += strspn(list, ", "))) {
        size_t length = strcspn(list, ","), kept = length;
        while (list[kept - 1] == ' ')
            kept--;
        *APPEND(words->items, words->count) = xasprintf("%.*s", (int)kept, list);
        list += length;
    }
}

static int text_order(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void words_sort(struct words *words)
{
    if (words->count)
        qsort(words->items, words->count, sizeof *words->items, text_order);
}

void words_free(struct words *words)
{
    for (size_t i = 0; i < words->count; i++)
        free(words->items[i]);
    free(words->items);
    *words = (struct words){0};
}
