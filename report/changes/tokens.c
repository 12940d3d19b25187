/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/changes/tokens.h"

#include "cli/memory.h"
#include "report/model/order.h"

#include <ctype.h>
#include <string.h>

static bool is_in_word(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_' || letter == '$' || (letter & 0x80);
}

static const char *after_line(const char *text)
{
    while (*text && *text != '\n')
        text += text[0] == '\\' && text[1] == '\n' ? 2 : 1;
    return text;
}

/* Returns `text` if no comment starts there. */
static const char *after_comment(const char *text)
{
    if (text[0] != '/' || text[1] != '*')
        return text[0] == '/' && text[1] == '/' ? after_line(text) : text;
    const char *end = strstr(text + 2, "*/");
    return end ? end + 2 : text + strlen(text);
}

static const char *after_literal(const char *text)
{
    char quote = *text++;
    while (*text && *text != quote && *text != '\n')
        text += text[0] == '\\' && text[1] ? 2 : 1;
    return text + (*text == quote);
}

static const char *after_raw_string(const char *quote)
{
    size_t size = strcspn(quote + 1, "(\n");
    const char *end = strchr(quote, ')');
    while (end && (strncmp(end + 1, quote + 1, size) != 0 || end[1 + size] != '"'))
        end = strchr(end + 1, ')');
    return end ? end + size + 2 : quote + strlen(quote);
}

static const char *after_word(const char *text)
{
    bool is_number = isdigit((unsigned char)*text);
    while (is_in_word(*text) ||
           (is_number && (*text == '.' || (*text == '\'' && is_in_word(text[1])))))
        text++;
    return *text == '"' && text[-1] == 'R' ? after_raw_string(text) : text;
}

/* A comment at its end is no part of it. */
static const char *after_directive(const char *text)
{
    const char *end = text;
    while (*text && *text != '\n') {
        const char *next = after_comment(text);
        if (next == text && !isspace((unsigned char)*text))
            end = next = *text == '"' || *text == '\''        ? after_literal(text)
                         : text[0] == '\\' && text[1] == '\n' ? text + 2
                                                              : text + 1;
        text = next == text ? text + 1 : next;
    }
    return end;
}

static const char *after_token(const char *text)
{
    static const char operators[] = "+-*/%&|^<>=!.:";
    if (*text == '#')
        return after_directive(text);
    if (*text == '"' || *text == '\'')
        return after_literal(text);
    if (is_in_word(*text))
        return after_word(text);
    bool is_operator = strchr(operators, *text++);
    while (is_operator && *text && strchr(operators, *text) && after_comment(text) == text)
        text++;
    return text;
}

struct tokens tokens_of(const char *text)
{
    struct tokens tokens = {0};
    uint32_t line = 1, open = NONE;
    while (*text) {
        const char *end = isspace((unsigned char)*text) ? text + 1 : after_comment(text);
        bool is_token = end == text;
        end = is_token ? after_token(text) : end;
        struct token token = {text, (uint32_t)(end - text), line, 0, open, NONE};
        for (; text < end; text++)
            line += *text == '\n';
        if (!is_token)
            continue;
        token.last_line = line;
        uint32_t number = (uint32_t)tokens.count;
        *APPEND(tokens.items, tokens.count) = token;
        if (*token.text == '{') {
            open = number;
        } else if (*token.text == '}' && open != NONE) {
            tokens.items[open].closing = number;
            open = tokens.items[open].enclosing;
        }
    }
    *APPEND(tokens.items, tokens.count) = (struct token){text, 0, NONE, NONE, NONE, NONE};
    tokens.count--;
    return tokens;
}

bool token_is(const struct token *token, const char *words)
{
    for (size_t size; *words; words += size + (words[size] == ' ')) {
        size = strcspn(words, " ");
        if (size == token->size && memcmp(words, token->text, size) == 0)
            return true;
    }
    return false;
}

bool tokens_are_equal(const struct token *a, const struct token *b)
{
    return a->size == b->size && memcmp(a->text, b->text, a->size) == 0;
}
