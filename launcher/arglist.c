/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/arglist.h"

#include "cli/memory.h"

#include <string.h>

void arglist_add(struct arglist *words, const char *word)
{
    if (words->count + 2 > words->capacity) {
        words->capacity = 2 * words->capacity + 32;
        words->items = xreallocarray(words->items, words->capacity, sizeof *words->items);
    }
    words->items[words->count++] = word;
    words->items[words->count] = NULL;
}

bool arglist_has(const struct arglist *words, const char *word)
{
    return words->count && is_one_of(word, words->items);
}

void arglist_add_all(struct arglist *words, const char *const *list)
{
    for (; *list; list++)
        arglist_add(words, *list);
}

bool is_one_of(const char *word, const char *const *list)
{
    for (; *list; list++)
        if (strcmp(word, *list) == 0)
            return true;
    return false;
}

const char *after_prefix(const char *word, const char *prefix)
{
    size_t length = strlen(prefix);
    return strncmp(word, prefix, length) == 0 ? word + length : NULL;
}
