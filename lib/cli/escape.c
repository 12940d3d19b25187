/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/escape.h"

#include "cli/memory.h"

#include <stdbool.h>

/* The bytes in the character at `text`, or 0 if it is not UTF-8. libc decodes only in the user's
 * locale, and JSON is UTF-8 in all of them. */
static int character_size(const unsigned char *text)
{
    unsigned lead = text[0];
    if (lead < 0x80)
        return 1;
    if (lead < 0xc2 || lead > 0xf4)
        return 0;
    int size = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    unsigned low = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    unsigned high = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    for (int i = 1; i < size; i++, low = 0x80, high = 0xbf)
        if (text[i] < low || text[i] > high)
            return 0;
    return size;
}

static bool is_control(const unsigned char *text)
{
    return text[0] < ' ' || text[0] == 0x7f || (text[0] == 0xc2 && text[1] < 0xa0);
}

void escape_text(FILE *out, const char *text)
{
    for (const unsigned char *next = (const unsigned char *)text; *next;) {
        int size = character_size(next);
        if (!size || is_control(next))
            fprintf(out, "\\x%02x", *next++);
        else
            while (size--)
                putc_unlocked(*next++, out);
    }
}

char *escape_copy(const char *text)
{
    char *copy = NULL;
    size_t size;
    FILE *out = open_memstream(&copy, &size);
    if (out)
        escape_text(out, text);
    if (!out || fclose(out) != 0)
        out_of_memory();
    return copy;
}

void escape_json(FILE *out, const char *text)
{
    putc_unlocked('"', out);
    for (const unsigned char *next = (const unsigned char *)text; *next;) {
        int size = character_size(next);
        if (!size)
            fputs("\\ufffd", out);
        else if (is_control(next))
            fprintf(out, "\\u%04x", next[size - 1]);
        else if (*next == '"' || *next == '\\')
            fprintf(out, "\\%c", *next);
        else
            fwrite_unlocked(next, 1, (size_t)size, out);
        next += size ? size : 1;
    }
    putc_unlocked('"', out);
}
