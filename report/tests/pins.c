/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/tests/pins.h"

#include "cli/memory.h"
#include "report/changes/tokens.h"
#include "report/model/order.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

static const char OUTSIDE[] = "it is outside the body of any counted function, as a type, a "
                              "declaration or data is";
static const char DIRECTIVE[] = "it changes a macro or another directive";
static const char CONSTANT[] =
    "its function may be evaluated by the compiler, where nothing counts";
static const char SPREADS[] = "it changes a comment or a literal that goes on beyond it";

/* The tokens that an edit replaces, and those that it puts there. */
struct change {
    uint32_t old_first, old_end, new_first, new_end;
};

struct pinner {
    struct tokens old, new;
    struct change *changes;
    size_t change_count;
    const struct line_range *functions;
    size_t function_count;
    struct pins pins;
};

static void add_pin(struct pinner *pinner, struct pin pin)
{
    *APPEND(pinner->pins.items, pinner->pins.count) = pin;
}

static uint32_t first_from_line(const struct tokens *tokens, uint32_t from, uint32_t line)
{
    while (tokens->items[from].last_line < line)
        from++;
    return from;
}

static uint32_t first_after_lines(const struct tokens *tokens, uint32_t from, uint32_t end_line)
{
    while (tokens->items[from].line < end_line)
        from++;
    return from;
}

/* Moves both starts over the tokens that are equal. */
static void trim_front(const struct pinner *pinner, struct change *change)
{
    while (change->old_first < change->old_end && change->new_first < change->new_end &&
           tokens_are_equal(&pinner->old.items[change->old_first],
                            &pinner->new.items[change->new_first]))
        change->old_first++, change->new_first++;
}

static void trim_back(const struct pinner *pinner, struct change *change)
{
    while (change->old_first < change->old_end && change->new_first < change->new_end &&
           tokens_are_equal(&pinner->old.items[change->old_end - 1],
                            &pinner->new.items[change->new_end - 1]))
        change->old_end--, change->new_end--;
}

static bool is_empty(const struct change *change)
{
    return change->old_first == change->old_end && change->new_first == change->new_end;
}

/* False if the text between two edits no longer has the same tokens. */
static bool find_changes(struct pinner *pinner, const struct versions *versions)
{
    struct change gap = {0};
    for (size_t i = 0; i < versions->edit_count; i++) {
        const struct patch_edit *edit = &versions->edits[i];
        gap.old_end = first_from_line(&pinner->old, gap.old_first, edit->old_first);
        gap.new_end = first_from_line(&pinner->new, gap.new_first, edit->new_first);
        struct change change = {
            gap.old_end,
            first_after_lines(&pinner->old, gap.old_end, edit->old_first + edit->old_count),
            gap.new_end,
            first_after_lines(&pinner->new, gap.new_end, edit->new_first + edit->new_count)};
        trim_front(pinner, &gap);
        if (!is_empty(&gap))
            return false;
        gap = (struct change){.old_first = change.old_end, .new_first = change.new_end};
        trim_front(pinner, &change);
        trim_back(pinner, &change);
        if (!is_empty(&change))
            *APPEND(pinner->changes, pinner->change_count) = change;
    }
    gap.old_end = (uint32_t)pinner->old.count;
    gap.new_end = (uint32_t)pinner->new.count;
    trim_front(pinner, &gap);
    return is_empty(&gap);
}

/* Where an old token is in the new version, or NONE if it was replaced. */
static uint32_t new_place_of(const struct pinner *pinner, uint32_t token)
{
    size_t low = 0;
    for (size_t high = pinner->change_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (pinner->changes[middle].old_first <= token)
            low = middle + 1;
        else
            high = middle;
    }
    const struct change *before = low ? &pinner->changes[low - 1] : NULL;
    return !before                   ? token
           : token < before->old_end ? NONE
                                     : token - before->old_end + before->new_end;
}

static bool has_any(const struct tokens *tokens, uint32_t first, uint32_t end, const char *words)
{
    while (first < end && !token_is(&tokens->items[first], words))
        first++;
    return first < end;
}

static bool ends_statement(const struct token *token)
{
    return strchr(";{}#", *token->text);
}

static uint32_t start_of_statement(const struct tokens *tokens, uint32_t token)
{
    while (token && !ends_statement(&tokens->items[token - 1]))
        token--;
    return token;
}

/* The first line of a function whose body opens with this brace and is still closed by the same
 * one, or 0. */
static uint32_t function_at(const struct pinner *pinner, uint32_t open)
{
    const struct token *tokens = pinner->old.items;
    uint32_t close = tokens[open].closing, head = start_of_statement(&pinner->old, open);
    uint32_t new_open = new_place_of(pinner, open);
    if (close == NONE || new_open == NONE || !has_any(&pinner->old, head, open, ") ]") ||
        new_place_of(pinner, close) == NONE ||
        pinner->new.items[new_open].closing != new_place_of(pinner, close))
        return 0;
    const struct line_range *function = pinner->functions, *end = function + pinner->function_count;
    for (size_t count = pinner->function_count; count > 1; count -= count / 2)
        function += function[count / 2].last < tokens[close].line ? count / 2 : 0;
    for (; function < end && function->last <= tokens[close].line; function++)
        if (function->last == tokens[close].line && function->first >= tokens[head].line &&
            function->first <= tokens[open].line)
            return tokens[head].line;
    return 0;
}

/* Projects hide the keyword in macros of their own. A lambda needs none. */
static bool may_run_in_compiler(const struct tokens *tokens, uint32_t open)
{
    for (uint32_t i = start_of_statement(tokens, open); i < open; i++) {
        const struct token *token = &tokens->items[i];
        char *word = xasprintf("%.*s", (int)token->size, token->text);
        bool says_so =
            strcasestr(word, "constexpr") || strcasestr(word, "consteval") ||
            (token_is(token, "= ( ,") && token_is(token + 1, "[") && !token_is(token + 2, "["));
        free(word);
        if (says_so)
            return true;
    }
    return false;
}

static bool keeps_to_statement(const struct tokens *tokens, uint32_t first, uint32_t end)
{
    int depth = 0;
    for (uint32_t i = first; i < end && depth >= 0; i++)
        depth += (*tokens->items[i].text == '(') - (*tokens->items[i].text == ')');
    return !depth && !has_any(tokens, first, end,
                              "{ } ; case default if else do for while switch "
                              "goto static thread_local __thread");
}

/* The token after the `if (...)`, `else` or `case ...:` that starts here, or else `first`. */
static uint32_t after_control(const struct tokens *tokens, uint32_t first, uint32_t end)
{
    const struct token *token = tokens->items;
    if (token_is(&token[first], "else do"))
        return first + 1;
    bool is_label = token_is(&token[first], "case default");
    bool has_condition =
        token_is(&token[first], "if while switch") && *token[first + 1].text == '(';
    int depth = 0;
    for (uint32_t i = first + 1; (is_label || has_condition) && i < end; i++) {
        depth += (*token[i].text == '(') - (*token[i].text == ')');
        if (is_label ? token_is(&token[i], ":") : !depth)
            return i + 1;
    }
    return first;
}

/* A label, a static's initialiser or a constant matters to tests that never ran its line. */
static struct line_range statement_of(const struct pinner *pinner, const struct change *change)
{
    const struct tokens *old = &pinner->old;
    if (!keeps_to_statement(old, change->old_first, change->old_end) ||
        !keeps_to_statement(&pinner->new, change->new_first, change->new_end))
        return (struct line_range){0};
    uint32_t first = start_of_statement(old, change->old_first), end = change->old_end;
    while (end < old->count && !ends_statement(&old->items[end]))
        end++;
    for (uint32_t next; first < end && (next = after_control(old, first, end)) != first;
         first = next) {
        if (next > change->old_first) {
            end = next;
            break;
        }
    }
    if (first >= end ||
        has_any(old, first, end,
                "case default static thread_local __thread extern "
                "constexpr typedef using enum struct union class catch") ||
        token_is(&old->items[old->items[first].enclosing - 1], "= , {") ||
        has_any(old, start_of_statement(old, old->items[first].enclosing),
                old->items[first].enclosing, "static enum struct union class"))
        return (struct line_range){0};
    return (struct line_range){old->items[first].line, old->items[end - 1].last_line};
}

static bool has_effects(const struct tokens *tokens, struct line_range lines, uint32_t near)
{
    while (near && tokens->items[near - 1].line >= lines.first)
        near--;
    for (const struct token *at = &tokens->items[near]; at->line <= lines.last; at++) {
        bool is_word = isalpha((unsigned char)*at->text) || *at->text == '_';
        bool is_operator = !is_word && !strchr("\"'", *at->text);
        if (is_operator && !token_is(at, "== != <= >=") &&
            (memchr(at->text, '=', at->size) || memmem(at->text, at->size, "++", 2) ||
             memmem(at->text, at->size, "--", 2) || token_is(at, "<<")))
            return true;
        if ((is_word || token_is(at, ") ] >")) && *at[1].text == '(' &&
            !token_is(at, "if while switch return sizeof"))
            return true;
    }
    return false;
}

static bool has_directive(const struct tokens *tokens, uint32_t first, uint32_t end)
{
    while (first < end && *tokens->items[first].text != '#')
        first++;
    return first < end;
}

static struct pin pin_change(const struct pinner *pinner, const struct change *change)
{
    const struct token *tokens = pinner->old.items;
    uint32_t near = change->old_first - (change->old_first == change->old_end && change->old_first);
    struct pin pin = {near < pinner->old.count ? tokens[near].line : 1, .obstacle = OUTSIDE};
    if (has_directive(&pinner->old, change->old_first, change->old_end) ||
        has_directive(&pinner->new, change->new_first, change->new_end))
        return (struct pin){pin.line, .obstacle = DIRECTIVE};
    for (uint32_t open = tokens[change->old_first].enclosing; open != NONE;
         open = tokens[open].enclosing) {
        uint32_t first_line = function_at(pinner, open);
        if (!first_line)
            continue;
        pin.function = (struct line_range){first_line, tokens[tokens[open].closing].line};
        pin.obstacle = may_run_in_compiler(&pinner->old, open) ? CONSTANT : NULL;
    }
    if (!pin.obstacle)
        pin.statement = statement_of(pinner, change);
    pin.has_effects =
        pin.statement.first && has_effects(&pinner->old, pin.statement, change->old_first);
    return pin;
}

/* Fortran has no braces, so the procedures' lines are all there is to go by. */
static void pin_by_lines(struct pinner *pinner, const struct patch_edit *edit)
{
    struct pin pin = {edit->old_first, .obstacle = OUTSIDE};
    for (size_t i = 0; i < pinner->function_count; i++) {
        struct line_range function = pinner->functions[i];
        if (function.first < edit->old_first && edit->old_first + edit->old_count <= function.last)
            pin = (struct pin){edit->old_first, .function = function};
    }
    add_pin(pinner, pin);
}

struct pins pins_find(const struct versions *versions, const char *path,
                      const struct line_range *functions, size_t function_count)
{
    struct pinner pinner = {.functions = functions, .function_count = function_count};
    const char *extension = strrchr(path, '.');
    if (extension && fnmatch(".[fF]*", extension, 0) == 0) {
        for (size_t i = 0; i < versions->edit_count; i++)
            pin_by_lines(&pinner, &versions->edits[i]);
        return pinner.pins;
    }
    pinner.old = tokens_of(versions->old);
    pinner.new = tokens_of(versions->new);
    if (find_changes(&pinner, versions))
        for (size_t i = 0; i < pinner.change_count; i++)
            add_pin(&pinner, pin_change(&pinner, &pinner.changes[i]));
    else
        add_pin(&pinner, (struct pin){versions->edits->old_first, .obstacle = SPREADS});
    free(pinner.old.items);
    free(pinner.new.items);
    free(pinner.changes);
    return pinner.pins;
}
