/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/arglist.h"

#include "cli/memory.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

/* GCC gives up at this many, and says so itself. It ends a file that names itself. */
enum { MAX_RESPONSE_FILES = 2000 };

void arglist_add(struct arglist *words, const char *word)
{
    if (words->count + 2 > words->capacity) {
        words->capacity = 2 * words->capacity + 32;
        words->items = xreallocarray(words->items, words->capacity, sizeof *words->items);
    }
    words->items[words->count++] = word;
    words->items[words->count] = NULL;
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

bool is_plain_in_shell(char c)
{
    return isalnum((unsigned char)c) || (unsigned char)c > 127 || (c && strchr("+,-./:=@_", c));
}

const char *shell_quote(const char *word)
{
    const char *end = word;
    while (is_plain_in_shell(*end))
        end++;
    if (*word && !*end)
        return word;

    char *quoted = xcalloc(strlen(word) + 1, sizeof "'\\''");
    char *to = stpcpy(quoted, "'");
    for (; *word; word++)
        to = *word == '\'' ? stpcpy(to, "'\\''") : mempcpy(to, word, 1);
    *to = '\'';
    return quoted;
}

/* Only regular files: GCC cannot read a pipe, and what we took from one would be gone. */
static char *read_response_file(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return NULL;
    FILE *file = fopen(path, "re");
    if (!file)
        return NULL;
    char *text = NULL;
    size_t capacity = 0;
    ssize_t length = getdelim(&text, &capacity, '\0', file);
    fclose(file);
    return length < 0 ? NULL : text;
}

/* Unquotes the next word in place. Unlike in the shell, a backslash escapes within any quotes. */
static char *next_word(char **text)
{
    char *from = *text;
    while (isspace((unsigned char)*from))
        from++;
    if (!*from)
        return NULL;

    char *word = from, *to = from, quote = 0;
    for (; *from && (quote || !isspace((unsigned char)*from)); from++) {
        if (*from == '\\' && from[1])
            *to++ = *++from;
        else if (*from == quote)
            quote = 0;
        else if (!quote && (*from == '\'' || *from == '"'))
            quote = *from;
        else
            *to++ = *from;
    }
    *text = *from ? from + 1 : from;
    *to = '\0';
    return word;
}

static void expand(struct arglist *words, const char *word, int *files_left)
{
    char *text = word[0] == '@' && *files_left > 0 ? read_response_file(word + 1) : NULL;
    if (!text) {
        arglist_add(words, word);
        return;
    }
    --*files_left;
    while ((word = next_word(&text)))
        expand(words, word, files_left);
}

void arglist_add_expanded(struct arglist *words, const char *word)
{
    int files_left = MAX_RESPONSE_FILES;
    expand(words, word, &files_left);
}
