/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Lists of command-line words. A list borrows its strings, and nothing is ever freed, because the
 * programs that use these lists live only until their exec. */
#ifndef LAUNCHER_ARGLIST_H
#define LAUNCHER_ARGLIST_H

#include <stdbool.h>
#include <stddef.h>

/* A list of words that ends with NULL. */
#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

/* All zero is the empty list. Once it has a word, `items` ends with NULL, as exec wants. */
struct arglist {
    const char **items;
    size_t count;
    size_t capacity;
};

void arglist_add(struct arglist *words, const char *word);
bool arglist_has(const struct arglist *words, const char *word);

/* For these two, `list` ends with NULL. */
void arglist_add_all(struct arglist *words, const char *const *list);
bool is_one_of(const char *word, const char *const *list);

/* Returns what follows `prefix` in `word`, or NULL if it starts otherwise. */
const char *after_prefix(const char *word, const char *prefix);

#endif
