/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/changes/patch.h"

#include "cli/memory.h"
#include "cli/names.h"

#include <stdlib.h>
#include <string.h>

struct parser {
    struct patch *patch;
    const char *name;
    char *next, *end;
    char *line; /* The current one, without its end, or null after the last. */
    size_t number;
    bool in_git_header; /* The last file began with "diff --git", and has had no hunk. */
    bool has_prefixes;  /* Its names start with "a/" and "b/", or the like. */
};

static void advance(struct parser *parser)
{
    parser->line = parser->next < parser->end ? parser->next : NULL;
    if (!parser->line)
        return;
    char *end = memchr(parser->line, '\n', (size_t)(parser->end - parser->line));
    end = end ? end : parser->end;
    parser->next = end + 1;
    parser->number++;
    for (*end = '\0'; end > parser->line && end[-1] == '\r';)
        *--end = '\0';
}

static bool fail(const struct parser *parser, const char *cause)
{
    diag_error("%s:%zu: %s; make the patch again with `git diff` or `diff -u`", parser->name,
               parser->number, cause);
    return false;
}

/* Reads a name in C's quotes. `rest` gets what follows it. */
static char *unquote(const char *text, const char **rest)
{
    static const char letters[] = "abtnvfr";
    char *name = xstrdup(text), *out = name;
    for (text++; *text && *text != '"'; text++) {
        if (*text != '\\' || !text[1]) {
            *out++ = *text;
        } else if (strspn(++text, "01234567") >= 3) {
            *out++ = (char)((text[0] - '0') << 6 | (text[1] - '0') << 3 | (text[2] - '0'));
            text += 2;
        } else {
            const char *letter = strchr(letters, *text);
            *out++ = (char)(letter ? '\a' + (letter - letters) : *text);
        }
    }
    *out = '\0';
    *rest = text + (*text == '"');
    return name;
}

/* A tab ends a name that has blanks, or that a date follows. Other blanks at the end are stray. */
static size_t unquoted_size(const char *text)
{
    size_t size = strcspn(text, "\t");
    if (!text[size])
        while (size && text[size - 1] == ' ')
            size--;
    return size;
}

/* Null for a file that does not exist on that side. */
static char *read_name(const char *text, bool has_prefix)
{
    const char *rest;
    char *name =
        *text == '"' ? unquote(text, &rest) : xasprintf("%.*s", (int)unquoted_size(text), text);
    if (strcmp(name, "/dev/null") == 0) {
        free(name);
        return NULL;
    }
    const char *slash = has_prefix ? strchr(name, '/') : NULL;
    if (slash)
        memmove(name, slash + 1, strlen(slash));
    return name;
}

static void set_name(char **slot, char *name)
{
    free(*slot);
    *slot = name;
}

static struct patch_file *last_file(const struct parser *parser)
{
    return &parser->patch->files[parser->patch->file_count - 1];
}

static struct patch_file *add_file(const struct parser *parser)
{
    *APPEND(parser->patch->files, parser->patch->file_count) = (struct patch_file){0};
    return last_file(parser);
}

/* Unquoted names may hold blanks, but both are equally long unless later lines give them again. */
static void start_git_file(struct parser *parser, const char *names)
{
    size_t half = unquoted_size(names) / 2;
    const char *second = names + half + (names[half] == ' ');
    parser->has_prefixes = strncmp(names, second, half) != 0;
    parser->in_git_header = true;
    struct patch_file *file = add_file(parser);
    file->is_git = true;
    file->old_name = read_name(second, parser->has_prefixes);
    file->new_name = read_name(second, parser->has_prefixes);
}

static void read_git_header(struct parser *parser)
{
    struct patch_file *file = last_file(parser);
    const char *line = parser->line, *name;
    file->is_copy |= name_after(line, "copy from ") != NULL;
    if ((name = name_after(line, "rename from ")) || (name = name_after(line, "copy from ")))
        set_name(&file->old_name, read_name(name, false));
    else if ((name = name_after(line, "rename to ")) || (name = name_after(line, "copy to ")))
        set_name(&file->new_name, read_name(name, false));
    else if (name_after(line, "new file mode "))
        set_name(&file->old_name, NULL);
    else if (name_after(line, "deleted file mode "))
        set_name(&file->new_name, NULL);
    else if (name_after(line, "Binary files ") || name_after(line, "GIT binary patch"))
        file->is_binary = true;
}

/* Reads "FIRST[,COUNT]", and returns what follows it, or null. */
static const char *read_range(const char *text, uint32_t *first, uint32_t *count)
{
    unsigned long numbers[2] = {0, 1};
    for (int i = 0; i < 2 && text && (i == 0 || *text == ','); i++) {
        char *end;
        text += i;
        numbers[i] = strtoul(text, &end, 10);
        text = *text >= '0' && *text <= '9' && numbers[i] < INT32_MAX ? end : NULL;
    }
    /* An empty range is given by the line before it. */
    *first = (uint32_t)numbers[0] + !numbers[1];
    *count = (uint32_t)numbers[1];
    return text;
}

static bool read_hunk(struct parser *parser, struct patch_file *file)
{
    struct patch_edit left = {0};
    const char *rest =
        read_range(name_after(parser->line, "@@ -"), &left.old_first, &left.old_count);
    if (!name_after(read_range(name_after(rest, " +"), &left.new_first, &left.new_count), " @@"))
        return fail(parser, "this is not the heading of a hunk");
    for (struct patch_edit *edit = NULL; left.old_count || left.new_count;) {
        advance(parser);
        /* Editors and mailers drop the blank of an empty line of context. */
        char sign = (char)(!parser->line ? '?' : *parser->line ? *parser->line : ' ');
        if (sign == '\\')
            continue;
        bool is_old = sign == ' ' || sign == '-', is_new = sign == ' ' || sign == '+';
        if ((!is_old && !is_new) || (is_old && !left.old_count) || (is_new && !left.new_count))
            return fail(parser, "the hunk has other lines than its heading says");
        if (sign == ' ')
            edit = NULL;
        else if (!edit)
            *(edit = APPEND(file->edits, file->edit_count)) = (struct patch_edit){
                left.old_first, .new_first = left.new_first, .lines = parser->line};
        if (edit && is_new && !edit->new_count++)
            edit->first_added = parser->line + 1;
        if (edit)
            edit->old_count += is_old;
        left.old_first += is_old, left.old_count -= is_old;
        left.new_first += is_new, left.new_count -= is_new;
    }
    return true;
}

/* The current line starts with "---", and the next with "+++". */
static bool read_hunks(struct parser *parser)
{
    struct patch_file *file = parser->in_git_header ? last_file(parser) : add_file(parser);
    /* The names of a rename or a copy are known, and tell nothing of prefixes. */
    bool is_named = file->old_name && file->new_name && strcmp(file->old_name, file->new_name) != 0;
    for (int side = 0; side < 2; side++) {
        if (!is_named)
            set_name(
                side ? &file->new_name : &file->old_name,
                read_name(parser->line + strlen("--- "), file->is_git && parser->has_prefixes));
        advance(parser);
    }
    parser->in_git_header = false;
    if (name_after(parser->line, "@@@"))
        return fail(parser, "this is the combined diff of a merge");
    for (; name_after(parser->line, "@@") || name_after(parser->line, "\\"); advance(parser))
        if (*parser->line == '@' && !read_hunk(parser, file))
            return false;
    return true;
}

static bool parse_lines(struct parser *parser)
{
    bool is_blank = true;
    for (advance(parser); parser->line;) {
        is_blank &= !parser->line[strspn(parser->line, " \t")];
        if (name_after(parser->line, "--- ") && parser->next < parser->end &&
            name_after(parser->next, "+++ ")) {
            if (!read_hunks(parser))
                return false;
            continue;
        }
        if (name_after(parser->line, "@@ -"))
            return fail(parser, "this hunk belongs to no file");
        if (name_after(parser->line, "diff --git "))
            start_git_file(parser, name_after(parser->line, "diff --git "));
        else if (parser->in_git_header)
            read_git_header(parser);
        advance(parser);
    }
    if (!is_blank && !parser->patch->file_count)
        diag_error("%s: this is no unified diff; make one with `git diff --no-color` or `diff -u`",
                   parser->name);
    return is_blank || parser->patch->file_count;
}

bool patch_parse(struct patch *patch, struct span text, const char *name)
{
    patch->text = xcalloc(text.size + 1, 1);
    if (text.size)
        memcpy(patch->text, text.bytes, text.size);
    struct parser parser = {patch, name, patch->text, .end = patch->text + text.size};
    if (name_after(patch->text, "\xff\xfe") || name_after(patch->text, "\xfe\xff")) {
        diag_error(
            "%s: this is UTF-16, as PowerShell's `>` writes it; use `git diff --output=FILE`",
            name);
        return false;
    }
    if (strchr(patch->text, '\r') && !strchr(patch->text, '\n')) {
        diag_error("%s: its lines end in CR alone; convert them to LF", name);
        return false;
    }
    if (name_after(patch->text, "\xef\xbb\xbf"))
        parser.next += strlen("\xef\xbb\xbf");
    return parse_lines(&parser);
}

void patch_free(struct patch *patch)
{
    for (size_t i = 0; i < patch->file_count; i++) {
        free(patch->files[i].old_name);
        free(patch->files[i].new_name);
        free(patch->files[i].edits);
    }
    free(patch->files);
    free(patch->text);
    *patch = (struct patch){0};
}
