/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/quoting.h"

#include "cli/memory.h"

#include <ctype.h>
#include <string.h>
#include <sys/stat.h>

/* GCC stops with an error of its own at this many. The limit ends a file that names itself. */
enum { MAX_RESPONSE_FILES = 2000 };

/* In a response file a backslash escapes within any quotes; in a shell, not within single ones. */
enum syntax { SHELL, RESPONSE_FILE };

bool is_plain_in_shell(char c)
{
    return isalnum((unsigned char)c) || (unsigned char)c > 127 || (c && strchr("+,-./:=@_", c));
}

const char *single_quote(const char *word)
{
    char *quoted = xcalloc(strlen(word) + 1, sizeof "'\\''");
    char *to = stpcpy(quoted, "'");
    for (; *word; word++)
        to = *word == '\'' ? stpcpy(to, "'\\''") : mempcpy(to, word, 1);
    *to = '\'';
    return quoted;
}

const char *shell_quote(const char *word)
{
    const char *end = word;
    while (is_plain_in_shell(*end))
        end++;
    return *word && !*end ? word : single_quote(word);
}

/* Unquotes the word at `*text` in place and moves past it. Returns the character that ended it. */
static char unquote_word(char **text, enum syntax syntax)
{
    char *from = *text, *to = from, quote = 0;
    for (; *from && (quote || !isspace((unsigned char)*from)); from++) {
        if (*from == '\\' && from[1] && (quote != '\'' || syntax == RESPONSE_FILE))
            *to++ = *++from;
        else if (*from == quote)
            quote = 0;
        else if (!quote && (*from == '\'' || *from == '"'))
            quote = *from;
        else
            *to++ = *from;
    }
    char end = *from;
    *text = end ? from + 1 : from;
    *to = '\0';
    return end;
}

static struct arglist split(char **text, enum syntax syntax)
{
    struct arglist words = {0};
    for (char end = ' '; **text && (end != '\n' || syntax == RESPONSE_FILE);) {
        if (!isspace((unsigned char)**text))
            arglist_add(&words, *text);
        end = unquote_word(text, syntax);
    }
    return words;
}

struct arglist split_shell_line(char **text)
{
    return split(text, SHELL);
}

/* Reads only regular files. GCC cannot read a pipe, and what we took from one would be gone. */
static char *read_response_file(const char *path)
{
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
    if (!file)
        return NULL;
    char *text = NULL;
    size_t capacity = 0;
    ssize_t length = getdelim(&text, &capacity, '\0', file);
    fclose(file);
    return length < 0 ? xstrdup("") : text;
}

static void expand(struct arglist *result, const char *word, int *files_left)
{
    char *text = word[0] == '@' && *files_left > 0 ? read_response_file(word + 1) : NULL;
    if (!text) {
        arglist_add(result, word);
        return;
    }
    --*files_left;
    struct arglist words = split(&text, RESPONSE_FILE);
    for (size_t i = 0; i < words.count; i++)
        expand(result, words.items[i], files_left);
}

struct arglist expand_response_files(const char *const *words)
{
    struct arglist result = {0};
    int files_left = MAX_RESPONSE_FILES;
    for (; *words; words++)
        expand(&result, *words, &files_left);
    return result;
}

void write_response_file(FILE *file, const char *const *words)
{
    for (; *words; words++) {
        putc('"', file);
        for (const char *c = *words; *c; c++) {
            if (*c == '"' || *c == '\\')
                putc('\\', file);
            putc(*c, file);
        }
        fputs("\"\n", file);
    }
}
