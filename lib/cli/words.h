/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A list of texts that options build up, such as patterns. */
#ifndef ARCTALLY_CLI_WORDS_H
#define ARCTALLY_CLI_WORDS_H

#include <stddef.h>

/* Start with zeros. */
struct words {
    char **items;
    size_t count;
};

void words_add(struct words *words, const char *word);

/* Adds each part between commas, without its outer blanks. Empty parts are left out. */
void words_add_list(struct words *words, const char *list);

/* In the order of strcmp. */
void words_sort(struct words *words);

void words_free(struct words *words);

#endif
