/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Lists of command-line words. A list borrows its strings, and nothing is ever freed: the launcher
 * lives only until its exec.
 */
#ifndef LAUNCHER_ARGLIST_H
#define LAUNCHER_ARGLIST_H

#include <stdbool.h>
#include <stddef.h>

/* All zero is the empty list. Once it has a word, `items` ends with NULL, as exec wants. */
struct arglist {
    const char **items;
    size_t count;
    size_t capacity;
};

void arglist_add(struct arglist *words, const char *word);

/* `list` ends with NULL. */
void arglist_add_all(struct arglist *words, const char *const *list);
bool is_one_of(const char *word, const char *const *list);

/* What follows `prefix` in `word`, or NULL if it starts otherwise. */
const char *after_prefix(const char *word, const char *prefix);

bool is_plain_in_shell(char c);

/* `word` as one would type it into a shell, for the commands that messages suggest. */
const char *shell_quote(const char *word);

/* Adds `word` as GCC's driver sees it: a readable @FILE stands for the words in that file. */
void arglist_add_expanded(struct arglist *words, const char *word);

#endif
