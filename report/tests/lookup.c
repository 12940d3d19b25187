/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/tests/lookup.h"

#include "cli/memory.h"
#include "cli/names.h"
#include "report/model/demangle.h"

#include <stdlib.h>
#include <string.h>

static void mark_labels(const struct reach *reach, uint32_t path, bool *has_run)
{
    struct numbers labels = list_at(&reach->labels_of_path, path);
    for (size_t i = 0; i < labels.count; i++)
        has_run[labels.items[i]] = true;
}

static uint32_t find_source(const struct reach *reach, const char *file)
{
    char *path = path_canonical(file);
    uint32_t exact = NONE, first = NONE, second = NONE;
    for (uint32_t i = 0; i < reach->source_count; i++) {
        const struct reached_source *source = &reach->sources[i];
        if (strcmp(source->path, path) == 0 || (exact == NONE && strcmp(source->name, file) == 0))
            exact = i;
        else if (name_has_tail(source->path, file))
            *(first == NONE ? &first : &second) = i;
    }
    free(path);
    if (exact != NONE || (first != NONE && second == NONE))
        return exact != NONE ? exact : first;
    if (first == NONE)
        diag_error("%s: no counted code comes from such a file; `arctally-report coverage` lists "
                   "the sources",
                   file);
    else
        diag_error("%s: this could be %s or %s; give more of its path", file,
                   reach->sources[first].name, reach->sources[second].name);
    return NONE;
}

static uint32_t find_line(const struct reach *reach, uint32_t source, uint32_t line)
{
    uint32_t next = NONE;
    for (uint32_t i = 0; i < reach->item_count; i++) {
        const struct item *item = &reach->items[i];
        if (item->source != source || item->measure != MEASURE_LINES || item->line < line)
            continue;
        if (item->line == line)
            return i;
        next = item->line < next ? item->line : next;
    }
    const char *name = reach->sources[source].name;
    if (!reach->sources[source].is_shown)
        diag_error("%s: this source is left out; check --root, --include and --exclude", name);
    else if (next == NONE)
        diag_error("%s:%u: neither this line nor any after it has code", name, line);
    else
        diag_error("%s:%u: this line has no code; the next that has is %u", name, line, next);
    return NONE;
}

bool lookup_line(const struct reach *reach, const char *place, bool *has_run, struct words *notes)
{
    const char *colon = strrchr(place, ':'),
               *earlier = memrchr(place, ':', (size_t)(colon - place));
    /* A compiler's messages give a column too. */
    if (earlier && earlier + 1 + strspn(earlier + 1, "0123456789") == colon)
        colon = earlier;
    char *file = xasprintf("%.*s", (int)(colon - place), place);
    uint32_t source = find_source(reach, file);
    free(file);
    uint32_t item =
        source == NONE ? NONE : find_line(reach, source, (uint32_t)strtoul(colon + 1, NULL, 10));
    if (item == NONE)
        return false;
    if (reach->sources[source].is_changed)
        *APPEND(notes->items, notes->count) =
            xasprintf("%s: changed since the tests ran, so this is the line as it was then",
                      reach->sources[source].name);
    for (uint32_t path = 0; path < reach->map->path_count; path++) {
        struct numbers items = list_at(&reach->items_of_path, path);
        for (size_t i = 0; i < items.count; i++)
            if (items.items[i] == item)
                mark_labels(reach, path, has_run);
    }
    return true;
}

/* Whether `name` stands in the text as a function's, and not as a type or scope of another's. */
static bool names_function(const char *text, const char *name)
{
    size_t size = strlen(name);
    for (const char *at = text; (at = strstr(at, name)); at++) {
        const char *rest = at + size;
        if (at > text && !strchr(": *&", at[-1]))
            continue;
        if (!*rest || (*rest == '(' && !strstr(rest, ")::")) || (rest[-1] == ')' && *rest == ' '))
            return true;
    }
    return false;
}

/* Drops template arguments and ABI tags. */
static void simplify(char *text)
{
    char *out = text;
    int depth = 0;
    for (const char *at = text; *at; at++) {
        bool is_operator = out - text >= 8 && strncmp(out - 8, "operator", 8) == 0;
        for (; !depth && is_operator && *at && strchr("<>=-[]", *at); at++)
            *out++ = *at;
        if (!*at)
            break;
        depth += *at == '<' || *at == '[';
        if (!depth)
            *out++ = *at;
        depth -= depth && (*at == '>' || *at == ']');
    }
    *out = '\0';
}

static bool has_name(const char *symbol, const char *name)
{
    const char *in_module = strstr(symbol, "_MOD_"); /* Fortran's. */
    if (strcmp(symbol, name) == 0 ||
        (in_module && strcasecmp(in_module + strlen("_MOD_"), name) == 0))
        return true;
    char *text = demangle(symbol);
    bool matches = names_function(text, name);
    simplify(text);
    matches |= names_function(text, name);
    free(text);
    return matches;
}

bool lookup_function(const struct reach *reach, const char *name, bool *has_run)
{
    bool is_found = false;
    for (size_t i = 0; i < reach->function_count; i++) {
        const struct reached_function *function = &reach->functions[i];
        const struct outline_function *outline = function->outline;
        const char **strings = reach->objects[function->object].outline.strings.text;
        if (!outline->has_notes || !has_name(strings[outline->notes.name], name))
            continue;
        is_found = true;
        for (uint32_t path = 0; path < function->path_count; path++)
            mark_labels(reach, function->first_path + path, has_run);
    }
    if (!is_found)
        diag_error("no counted function is named '%s'; `arctally-report functions` lists them, and "
                   "one that was inlined everywhere needs --line",
                   name);
    return is_found;
}
