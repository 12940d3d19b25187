/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/changes/versions.h"

#include "cli/memory.h"
#include "notes/code_checksum.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";

static const char *without_mark(const char *text)
{
    return text + (strncmp(text, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0);
}

static char *with_plain_line_ends(struct span text)
{
    char *copy = xcalloc(text.size + 2, 1), *end = copy;
    for (size_t i = 0; i < text.size; i++)
        if (text.bytes[i] != '\r' || (i + 1 < text.size && text.bytes[i + 1] != '\n'))
            *end++ = text.bytes[i] ? (char)text.bytes[i] : ' ';
    if (end > copy && end[-1] != '\n')
        *end = '\n';
    return memmove(copy, without_mark(copy), strlen(without_mark(copy)) + 1);
}

/* Steps through the lines of an edit that have this sign, and returns the text of the next. */
static const char *next_line(const char **line, char sign)
{
    for (;;) {
        while (!**line)
            ++*line;
        const char *found = *line;
        *line += strlen(found);
        if (*found == sign)
            return without_mark(found + 1);
    }
}

static struct patch_edit reversed(struct patch_edit edit)
{
    return (struct patch_edit){edit.new_first, edit.new_count, edit.old_first, edit.old_count,
                               .lines = edit.lines};
}

/* Applies the patch, or takes it back. Null if the text lacks a line that is to go. */
static char *other_side(const char *text, const struct patch_file *file, bool is_applied)
{
    char *result = NULL;
    size_t size;
    FILE *out = open_memstream(&result, &size);
    if (!out)
        out_of_memory();
    bool fits = true;
    uint32_t number = 1;
    for (size_t i = 0; fits && i < file->edit_count; i++) {
        struct patch_edit edit = is_applied ? reversed(file->edits[i]) : file->edits[i];
        const char *start = text, *going = edit.lines, *coming = edit.lines;
        for (; *text && number < edit.old_first; number++)
            text = strchr(text, '\n') + 1;
        fwrite(start, 1, (size_t)(text - start), out);
        for (fits = number == edit.old_first; fits && edit.old_count--; number++) {
            const char *line = next_line(&going, is_applied ? '+' : '-');
            fits = strncmp(text, line, strlen(line)) == 0 && text[strlen(line)] == '\n';
            text += fits ? strlen(line) + 1 : 0;
        }
        while (edit.new_count--)
            fprintf(out, "%s\n", next_line(&coming, is_applied ? '-' : '+'));
    }
    fputs(text, out);
    if (fclose(out) != 0)
        out_of_memory();
    if (!fits)
        free(result);
    return fits ? result : NULL;
}

static bool was_compiled(const char *text, uint32_t checksum)
{
    return text && (!checksum ||
                    code_checksum((struct span){(const uint8_t *)text, strlen(text)}) == checksum);
}

bool versions_find(struct versions *versions, const struct patch_file *file, struct span text,
                   uint32_t checksum)
{
    char *now = with_plain_line_ends(text);
    char *before = other_side(now, file, true), *after = other_side(now, file, false);
    bool adds_lines = false;
    for (size_t i = 0; i < file->edit_count; i++)
        adds_lines |= file->edits[i].new_count > 0;
    /* Any text fits a patch that only removes lines as its result, so that proves nothing. */
    bool is_applied =
        before && (adds_lines || !after || (checksum && was_compiled(before, checksum)));
    *versions = (struct versions){is_applied ? before : now, is_applied ? now : after,
                                  xcalloc(file->edit_count, sizeof *file->edits), file->edit_count};
    free(is_applied ? after : before);

    bool is_swapped = !was_compiled(versions->old, checksum);
    for (size_t i = 0; i < file->edit_count; i++)
        versions->edits[i] = is_swapped ? reversed(file->edits[i]) : file->edits[i];
    if (is_swapped) {
        char *old = versions->old;
        versions->old = versions->new;
        versions->new = old;
    }
    return versions->new &&was_compiled(versions->old, checksum);
}

void versions_free(struct versions *versions)
{
    free(versions->old);
    free(versions->new);
    free(versions->edits);
}
