/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Lists of command-line words. A list borrows its strings, and nothing is ever freed: the launcher
 * lives only until its exec.
 */
#ifndef LAUNCHER_WORDS_H
#define LAUNCHER_WORDS_H

#include <stdbool.h>
#include <stddef.h>

/* All zero is the empty list. Once it has a word, `items` ends with NULL, as exec wants. */
struct words {
    const char **items;
    size_t count;
    size_t capacity;
};

void words_add(struct words *words, const char *word);

/* `list` ends with NULL. */
void words_add_all(struct words *words, const char *const *list);
bool is_one_of(const char *word, const char *const *list);

/* What follows `prefix` in `word`, or NULL if it starts otherwise. */
const char *after_prefix(const char *word, const char *prefix);

/* `word` as one would type it into a shell, for the commands that messages suggest. */
const char *shell_quote(const char *word);

/* Adds `word` as GCC's driver sees it: a readable @FILE stands for the words in that file. */
void words_add_expanded(struct words *words, const char *word);

#endif
