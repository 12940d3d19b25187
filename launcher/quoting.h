/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The two ways in which GCC writes a list of words as text: as a shell would read it, and as a
 * response file (@FILE). */
#ifndef LAUNCHER_QUOTING_H
#define LAUNCHER_QUOTING_H

#include "launcher/arglist.h"

#include <stdio.h>

/* Whether a shell takes this character as it stands. */
bool is_plain_in_shell(char c);

/* Returns `word` as one would type it into a shell, for the commands that messages suggest. */
const char *shell_quote(const char *word);

/* Returns `word` in single quotes, which is the only form that COLLECT_GCC_OPTIONS may have. */
const char *single_quote(const char *word);

/* Unquotes one line of `*text` in place, as a shell would, and moves `*text` to the next line. */
struct arglist split_shell_line(char **text);

/* Returns `words` as GCC and the linkers see them: a readable @FILE stands for the words in it. */
struct arglist expand_response_files(const char *const *words);

void write_response_file(FILE *file, const char *const *words);

#endif
